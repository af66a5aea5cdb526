//! What a column's header means.

/// The whole words for each trait, and then its abbreviations.
const TRAIT_WORDS: [(&[&str], &[&str]); 5] = [
    (&["openness", "intellect", "openmindedness"], &["o", "op", "ope", "opn", "open", "imagination"]),
    (&["conscientiousness", "conscientious"], &["c", "co", "con", "cons", "consc", "csn"]),
    (
        &["extraversion", "extroversion", "extraverted", "extroverted", "extravert", "extrovert", "surgency"],
        &["e", "ex", "ext", "extr", "extra", "extro"],
    ),
    (&["agreeableness", "agreeable"], &["a", "ag", "agr", "agre", "agree"]),
    (&["neuroticism", "neurotic", "negativeemotionality"], &["n", "ne", "neu", "neur", "neuro"]),
];
/// The same for each trait's opposite.
const OPPOSITE_WORDS: [(&[&str], &[&str]); 5] = [
    (&[], &[]),
    (&[], &[]),
    (&["introversion"], &[]),
    (&[], &[]),
    (&["emotionalstability", "emotionallystable"], &["es", "ems", "stability", "emostability", "emostab"]),
];
/// Words that say nothing about which trait a column holds.
const FILLERS: &[&str] = &[
    "average",
    "avg",
    "b5",
    "bf",
    "bfi",
    "bfi2",
    "big",
    "big5",
    "bigfive",
    "domain",
    "experience",
    "experiences",
    "factor",
    "ffi",
    "ffm",
    "five",
    "ipip",
    "level",
    "mean",
    "neo",
    "ocean",
    "pct",
    "percent",
    "percentile",
    "personality",
    "rating",
    "raw",
    "scale",
    "score",
    "scores",
    "sum",
    "tipi",
    "to",
    "total",
    "trait",
    "value",
];
/// Words that make a column something other than a plain score.
const DISQUALIFIERS: &[&str] =
    &["error", "inverse", "inverted", "rank", "rev", "reverse", "reversed", "sd", "se", "std", "var", "variance"];
/// Headers of a name column, the likeliest first.
const NAME_HEADERS: &[&str] = &[
    "name",
    "fullname",
    "names",
    "charactername",
    "personname",
    "participantname",
    "displayname",
    "character",
    "person",
    "npc",
    "firstname",
    "nickname",
    "username",
    "participant",
    "respondent",
    "subject",
    "lastname",
    "surname",
];
/// What the items of each trait are numbered after, in short and in long.
pub(super) const ITEM_PREFIXES: [[&str; 2]; 5] = [["O", "OPN"], ["C", "CSN"], ["E", "EXT"], ["A", "AGR"], ["N", "EST"]];
const MAX_HEADER_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A trait's scores. The header is not `certain` if it is misspelt, or has unknown words beside the trait's.
    Score {
        of: usize,
        reversed: bool,
        certain: bool,
    },
    Item {
        of: usize,
        number: usize,
    },
    /// `EST`, which stands for emotional stability but is often scored as neuroticism.
    StabilityOrNeuroticism,
    /// People's names. The lowest rank is the best.
    Name {
        rank: usize,
    },
}

pub(super) fn meaning(header: &str) -> Option<Meaning> {
    if header.is_empty() || header.len() > MAX_HEADER_BYTES {
        return None;
    }
    let (label, annotation) = header.split_at(header.find(['(', '[', '{']).unwrap_or(header.len()));
    let mut label = words(label);
    let joined = label.concat();
    if let Some(rank) = NAME_HEADERS.iter().position(|&name| name == joined) {
        return Some(Meaning::Name { rank });
    }
    if let Some(item) = item(&joined).filter(|_| label.len() <= 2) {
        return Some(item);
    }
    let annotation = words(annotation);
    if label.iter().chain(&annotation).any(|word| DISQUALIFIERS.contains(&word.as_str())) {
        return None;
    }

    label.retain(|word| !FILLERS.contains(&word.as_str()) && !word.bytes().all(|byte| byte.is_ascii_digit()));
    let joined = label.concat();
    let core = joined.strip_suffix("score").or(joined.strip_suffix("toexperience")).unwrap_or(&joined);
    if core == "est" {
        return Some(Meaning::StabilityOrNeuroticism);
    }
    // `O - Openness` and `Intellect/Imagination` name one trait twice.
    let repeated = || the_only(label.iter().map(|word| known_word(word)))?;
    if let Some((of, reversed)) = known_word(core).or_else(repeated) {
        return Some(Meaning::Score { of, reversed, certain: true });
    }
    let everything = joined.clone() + &annotation.concat();
    let resembles = |word: &str| everything.contains(word) || word.len() >= 8 && strsim::osa_distance(word, core) <= 2;
    let resembled = poles().filter(|(_, (whole, _))| whole.iter().any(|word| resembles(word)));
    let (of, reversed) = the_only(resembled.map(|(pole, _)| pole))?;
    Some(Meaning::Score { of, reversed, certain: false })
}

type Spellings = (&'static [&'static str], &'static [&'static str]);

/// Each `(trait, reversed)` with its spellings.
fn poles() -> impl Iterator<Item = ((usize, bool), Spellings)> {
    (0..5).flat_map(|of| [((of, false), TRAIT_WORDS[of]), ((of, true), OPPOSITE_WORDS[of])])
}

fn known_word(word: &str) -> Option<(usize, bool)> {
    poles().find(|(_, (whole, short))| whole.contains(&word) || short.contains(&word)).map(|(pole, _)| pole)
}

/// The value that all of `values` share.
fn the_only<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    values.next().filter(|first| values.all(|value| value == *first))
}

fn item(header: &str) -> Option<Meaning> {
    let (prefix, number) = header.split_at(header.find(|c: char| c.is_ascii_digit())?);
    let of = ITEM_PREFIXES.iter().position(|known| known.iter().any(|known| known.eq_ignore_ascii_case(prefix)))?;
    Some(Meaning::Item { of, number: number.parse().ok().filter(|&number| number > 0)? })
}

/// Lower-case words, split at punctuation and at the humps of `camelCase`.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        previous = character;
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
