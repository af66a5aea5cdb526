//! Chooses the columns to use from a header row.

use super::issue::quoted;
use super::record::Record;
use super::vocabulary::{self, ITEM_PREFIXES, Meaning};
use super::{Column, Columns, Form, Scale, TRAIT_NAMES, TableIssue};

const NEUROTICISM: usize = 4;

struct Questionnaire {
    form: Form,
    scale: Scale,
    items_per_trait: usize,
    reversed_items: [&'static [usize]; 5],
}

const IPIP_50: Questionnaire = Questionnaire {
    form: Form::Ipip50,
    scale: Scale::new(1.0, 5.0),
    items_per_trait: 10,
    reversed_items: [&[2, 4, 6], &[2, 4, 6, 8], &[2, 4, 6, 8, 10], &[1, 3, 5, 7], &[2, 4]],
};
const BFI_25: Questionnaire = Questionnaire {
    form: Form::Bfi25,
    scale: Scale::new(1.0, 6.0),
    items_per_trait: 5,
    reversed_items: [&[2, 5], &[4, 5], &[1, 2], &[1], &[]],
};

/// What a row would mean as a header. It is a usable one if it has no errors.
pub(super) struct Choice {
    pub form: Form,
    pub own_scale: Option<Scale>,
    pub columns: Columns,
    pub errors: Vec<TableIssue>,
    pub warnings: Vec<TableIssue>,
    /// How many of its cells look like a trait or an item.
    pub likeness: usize,
}

impl Choice {
    pub fn new(header: &Record<'_>) -> Self {
        let meanings: Vec<_> =
            header.texts().enumerate().filter_map(|(index, text)| Some((index, vocabulary::meaning(text)?))).collect();
        let names = meanings.iter().filter_map(|&(index, meaning)| match meaning {
            Meaning::Name { rank } => Some((rank, index)),
            _ => None,
        });
        let blank = || Self {
            form: Form::Scores,
            own_scale: None,
            columns: Columns {
                traits: Default::default(),
                name: names.clone().min().map(|(_, index)| column(header, index, false)),
            },
            errors: Vec::new(),
            warnings: Vec::new(),
            likeness: meanings.len() - names.clone().count(),
        };

        let mut scores = blank().with_scores(header, &meanings);
        let item_count = meanings.iter().filter(|(_, meaning)| matches!(meaning, Meaning::Item { .. })).count();
        if item_count <= TRAIT_NAMES.len() {
            return scores;
        }
        if !scores.errors.is_empty() {
            return blank().with_items(header, &meanings);
        }
        let cause = "the table has both scores and questionnaire items, and the scores were used";
        scores.warnings.push(TableIssue::new(cause, "to score the items, remove the score columns").at(header, 0));
        scores
    }

    /// The columns that hold numbers.
    pub fn indexes(&self) -> impl Iterator<Item = usize> {
        self.columns.traits.iter().flatten().map(|column| column.index)
    }

    fn with_scores(mut self, header: &Record<'_>, meanings: &[(usize, Meaning)]) -> Self {
        for (wanted, name) in TRAIT_NAMES.into_iter().enumerate() {
            let candidates = |sure| {
                let matching = meanings.iter().filter_map(|&(index, meaning)| match meaning {
                    Meaning::Score { of, reversed, certain } if of == wanted && certain == sure => {
                        Some(column(header, index, reversed))
                    }
                    _ => None,
                });
                matching.collect::<Vec<_>>()
            };
            let mut found = candidates(true);
            if found.is_empty() {
                found = candidates(false);
                self.warnings.extend(found.first().map(|column| {
                    let cause = format!("{} was taken as the column for {name}", quoted(&column.header));
                    TableIssue::new(cause, format!("if that is wrong, head the right one `{name}`"))
                        .at(header, column.index)
                }));
            }
            if found.is_empty() {
                self.errors.push(missing_score(header, meanings, wanted));
            }
            self.errors.extend(ambiguity(header, &found, name));
            self.columns.traits[wanted] = found;
        }
        self
    }

    fn with_items(mut self, header: &Record<'_>, meanings: &[(usize, Meaning)]) -> Self {
        let items = meanings.iter().filter_map(|&(index, meaning)| match meaning {
            Meaning::Item { of, number } => Some((index, of, number)),
            _ => None,
        });
        // The first five items under the IPIP's long names are half of that questionnaire, not the bfi.
        let is_long_name = |index| header.text(index).chars().nth(1).is_some_and(char::is_alphabetic);
        let is_bfi = items.clone().all(|(index, _, number)| number <= BFI_25.items_per_trait && !is_long_name(index));
        let questionnaire = if is_bfi { BFI_25 } else { IPIP_50 };
        (self.form, self.own_scale) = (questionnaire.form, Some(questionnaire.scale));
        if let Some((index, ..)) = items.clone().find(|&(_, _, number)| number > questionnaire.items_per_trait) {
            let cause = format!("{} is an item of neither the IPIP-50 nor the bfi", quoted(header.text(index)));
            self.errors.push(
                TableIssue::new(cause, "score the answers, and give one column for each trait").at(header, index),
            );
            return self;
        }

        let mut missing = Vec::new();
        for (of, reversed_items) in questionnaire.reversed_items.into_iter().enumerate() {
            for number in 1..=questionnaire.items_per_trait {
                let name = format!("{}{number}", ITEM_PREFIXES[of][0]);
                let matching = items.clone().filter(|item| (item.1, item.2) == (of, number));
                let found: Vec<_> =
                    matching.map(|item| column(header, item.0, reversed_items.contains(&number))).collect();
                self.errors.extend(ambiguity(header, &found, &name));
                missing.extend(found.is_empty().then_some(name));
                self.columns.traits[of].extend(found);
            }
        }
        if !missing.is_empty() {
            let cause = format!("these look like {}, but there is no column for {}", self.form, missing.join(", "));
            self.errors
                .push(TableIssue::new(cause, "add those columns, or give one score for each trait").at(header, 0));
        }
        self
    }
}

fn column(header: &Record<'_>, index: usize, reversed: bool) -> Column {
    Column { index, header: header.text(index).to_owned(), reversed }
}

fn ambiguity(header: &Record<'_>, found: &[Column], name: &str) -> Option<TableIssue> {
    let [first, second, ..] = found else { return None };
    let cause = format!("both {} and {} could be {name}", quoted(&first.header), quoted(&second.header));
    Some(TableIssue::new(cause, "rename or remove one of them").at(header, second.index))
}

fn missing_score(header: &Record<'_>, meanings: &[(usize, Meaning)], of: usize) -> TableIssue {
    let name = TRAIT_NAMES[of];
    match meanings.iter().find(|(_, meaning)| of == NEUROTICISM && *meaning == Meaning::StabilityOrNeuroticism) {
        Some(&(index, _)) => TableIssue::new(
            "scores headed `EST` could be emotional stability or its opposite, neuroticism",
            "head the column `emotional stability` if high means calm, and `neuroticism` if not",
        )
        .at(header, index),
        None => {
            let way_out = format!("head one `{name}` or `{}`", ITEM_PREFIXES[of][0]);
            TableIssue::new(format!("no column holds {name}"), way_out).at(header, 0)
        }
    }
}
