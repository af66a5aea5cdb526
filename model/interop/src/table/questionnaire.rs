//! The published questionnaires whose keys Mien has.

use std::fmt;

use super::scale::Scale;

const O: usize = 0;
const C: usize = 1;
const E: usize = 2;
const A: usize = 3;
const N: usize = 4;

/// The IPIP's 50 Big Five markers, which are in the public domain. A minus marks a reversed item.
#[rustfmt::skip]
const IPIP_STATEMENTS: [[&str; 10]; 5] = [
    ["rich vocabulary", "-difficulty understanding abstract ideas", "vivid imagination",
     "-not interested in abstract ideas", "excellent ideas", "-not have a good imagination", "quick to understand things",
     "use difficult words", "spend time reflecting on things", "full of ideas"],
    ["always prepared", "-leave my belongings around", "pay attention to details", "-make a mess of things",
     "get chores done right away", "-forget to put things back", "like order", "-shirk my duties", "follow a schedule",
     "exacting in my work"],
    ["life of the party", "-not talk a lot", "feel comfortable around people", "-keep in the background",
     "start conversations", "-have little to say", "talk to a lot of different people",
     "-not like to draw attention to myself", "not mind being the center of attention", "-quiet around strangers"],
    ["-little concern for others", "am interested in people", "-insult people", "sympathize with others",
     "-not interested in other people's problems", "soft heart", "-not really interested in others",
     "take time out for others", "feel others' emotions", "make people feel at ease"],
    ["stressed out easily", "-relaxed most of the time", "worry about things", "-seldom feel blue", "easily disturbed",
     "get upset easily", "change my mood a lot", "frequent mood swings", "irritated easily", "often feel blue"],
];
/// Which of each trait's ten markers the Mini-IPIP asks, in its own order.
const MINI_IPIP_MARKERS: [[usize; 4]; 5] = [[3, 4, 2, 6], [5, 6, 7, 4], [1, 2, 7, 4], [4, 5, 9, 7], [8, 2, 6, 4]];
const TIPI_STATEMENTS: [[&str; 2]; 5] = [
    ["open to new experiences, complex", "-conventional, uncreative"],
    ["dependable, self-disciplined", "-disorganized, careless"],
    ["extraverted, enthusiastic", "-reserved, quiet"],
    ["-critical, quarrelsome", "sympathetic, warm"],
    ["anxious, easily upset", "-calm, emotionally stable"],
];
const BFI_REVERSED: [&[usize]; 5] = [&[2, 5], &[4, 5], &[1, 2], &[1], &[]];
/// The IPIP-50, the Mini-IPIP and the TIPI all ask about the traits in turn, in this order.
const ASKING_ORDER: [usize; 5] = [E, A, C, N, O];

/// A questionnaire whose key Mien has. It is written as its usual name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Questionnaire {
    /// The 50 IPIP Big Five markers.
    Ipip50,
    /// The 25 items of the R package psych.
    Bfi25,
    /// The 20 items of the Mini-IPIP.
    MiniIpip,
    /// The Ten-Item Personality Inventory.
    Tipi,
}

/// One item of a questionnaire.
pub(super) struct PublishedItem {
    pub of: usize,
    /// Among its trait's items, from 1.
    pub number: usize,
    /// In the whole questionnaire, from 1.
    pub position: usize,
    pub reversed: bool,
    /// Enough of its words to know it by.
    pub statement: Option<&'static str>,
}

impl Questionnaire {
    /// The longest first.
    pub const ALL: [Self; 4] = [Self::Ipip50, Self::Bfi25, Self::MiniIpip, Self::Tipi];

    pub(super) fn items_per_trait(self) -> usize {
        match self {
            Self::Ipip50 => 10,
            Self::Bfi25 => 5,
            Self::MiniIpip => 4,
            Self::Tipi => 2,
        }
    }

    pub(super) fn scale(self) -> Scale {
        match self {
            Self::Ipip50 | Self::MiniIpip => Scale::FIVE_POINT,
            Self::Bfi25 => Scale::Range(1.0, 6.0),
            Self::Tipi => Scale::SEVEN_POINT,
        }
    }

    /// Trait by trait.
    pub(super) fn items(self) -> impl Iterator<Item = PublishedItem> {
        (0..5).flat_map(move |of| (1..=self.items_per_trait()).map(move |number| self.item(of, number)))
    }

    fn item(self, of: usize, number: usize) -> PublishedItem {
        let marked = match self {
            Self::Ipip50 => Some(IPIP_STATEMENTS[of][number - 1]),
            Self::MiniIpip => Some(IPIP_STATEMENTS[of][MINI_IPIP_MARKERS[of][number - 1] - 1]),
            Self::Tipi => Some(TIPI_STATEMENTS[of][number - 1]),
            Self::Bfi25 => None,
        };
        let turn = ASKING_ORDER.iter().take_while(|&&asked| asked != of).count();
        PublishedItem {
            of,
            number,
            position: (number - 1) * 5 + turn + 1,
            reversed: marked.map_or_else(|| BFI_REVERSED[of].contains(&number), |text| text.starts_with('-')),
            statement: marked.map(|text| text.trim_start_matches('-')),
        }
    }
}

impl fmt::Display for Questionnaire {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Ipip50 => "IPIP-50",
            Self::Bfi25 => "bfi",
            Self::MiniIpip => "Mini-IPIP",
            Self::Tipi => "TIPI",
        })
    }
}

/// A statement's letters alone, so that punctuation, contractions and British spelling make no difference.
pub(super) fn normalised(statement: &str) -> String {
    let spelt_out = statement.to_lowercase().replace('’', "'").replace("n't", "not").replace("'m", "am");
    let letters: String = spelt_out.chars().filter(char::is_ascii_alphabetic).collect();
    // R writes `don't` in a column's name as `don.t`.
    let variants = [("dont", "donot"), ("centre", "center"), ("ise", "ize"), ("extro", "extra")];
    variants.into_iter().fold(letters, |text, (from, to)| text.replace(from, to))
}
