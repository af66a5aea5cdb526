//! Finds a questionnaire's items in a header.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mien_json::diagnostic::quoted;

use super::columns::{ColumnChoice, KeyBasis, Rejection, ambiguity, column};
use super::issue::{TableIssue, TableQuestion, listed};
use super::key::ScoringKey;
use super::options::KeyChoice;
use super::questionnaire::{PublishedItem, Questionnaire, normalised};
use super::record::Record;
use super::types::{Column, Form, TRAIT_NAMES};
use super::vocabulary::{self, ITEM_PREFIXES, Numbered, TablePole};

pub(super) const GIVE_A_KEY: &str = "give their key (--key FILE), or one column of scores for each trait";
/// This many columns that differ only in a number are a questionnaire.
const MIN_NUMBERED: usize = 10;
const STATEMENT_BYTES: std::ops::Range<usize> = 8..2_000;

/// Every published statement, and the same normalised.
static STATEMENTS: LazyLock<BTreeMap<&str, String>> = LazyLock::new(|| {
    let statements = Questionnaire::ALL.into_iter().flat_map(Questionnaire::items).filter_map(|item| item.statement);
    statements.map(|statement| (statement, normalised(statement))).collect()
});

/// How headers tell which item is which.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    /// `I am the life of the party`.
    Statement,
    /// `TIPI7`.
    Position,
    /// `E3`.
    Trait,
}

struct ItemHeaders<'a> {
    header: &'a Record<'a>,
    /// Where both `E2` and `E2R` are present, only the first.
    numbered: Vec<(usize, Numbered)>,
    by_trait: Vec<(usize, TablePole, usize)>,
    statements: Vec<(usize, &'static str)>,
}

pub(super) fn choose(header: &Record<'_>, key: Option<&KeyChoice>) -> Result<ColumnChoice, Rejection> {
    let headers = ItemHeaders::new(header);
    let insisted = match key {
        Some(KeyChoice::Own(key)) => return by_own_key(header, key),
        Some(KeyChoice::AsIs) => return headers.as_is(),
        Some(KeyChoice::Published(questionnaire)) => Some(*questionnaire),
        None => None,
    };
    let mut nearest: Option<Rejection> = None;
    for naming in [Naming::Statement, Naming::Position, Naming::Trait] {
        for questionnaire in Questionnaire::ALL.into_iter().filter(|each| insisted.is_none_or(|only| only == *each)) {
            match headers.published(questionnaire, naming, insisted.is_some()) {
                Some(Ok(choice)) => return Ok(choice),
                Some(Err(rejection)) if nearest.is_none() => nearest = Some(rejection),
                _ => {}
            }
        }
    }
    Err(nearest.unwrap_or_else(|| headers.unknown(insisted)))
}

/// Whether [`KeyChoice::AsIs`] can score this header.
pub(super) fn can_be_taken_as_is(header: &Record<'_>) -> bool {
    ItemHeaders::new(header).as_is().is_ok()
}

impl<'a> ItemHeaders<'a> {
    fn new(header: &'a Record<'a>) -> Self {
        let mut numbered: Vec<_> =
            header.texts().enumerate().filter_map(|(index, text)| Some((index, vocabulary::numbered(text)?))).collect();
        let mut unmarked: Vec<_> =
            numbered.iter().filter(|(_, it)| !it.is_marked).map(|(_, it)| (it.number, it.stem.clone())).collect();
        unmarked.sort_unstable();
        numbered.retain(|(_, it)| !it.is_marked || unmarked.binary_search(&(it.number, it.stem.clone())).is_err());

        // `I` stands for intellect only where nothing else stands for openness.
        let is_intellect = |item: &Numbered| ["i", "int"].contains(&item.prefix().as_str());
        let has_openness = numbered.iter().any(|(_, it)| !is_intellect(it) && it.pole().is_some_and(|it| it.of == 0));
        let by_trait = (numbered.iter().filter(|(_, item)| !has_openness || !is_intellect(item)))
            .filter_map(|(index, item)| Some((*index, item.pole()?, item.number)))
            .collect();

        let long = header.texts().enumerate().filter(|(_, text)| STATEMENT_BYTES.contains(&text.len()));
        let statements = long.filter_map(|(index, text)| {
            let text = normalised(text);
            let statement = STATEMENTS.iter().find(|(_, letters)| text.contains(letters.as_str()))?.0;
            Some((index, *statement))
        });
        Self { header, statements: statements.collect(), numbered, by_trait }
    }

    /// Nothing if the header is not of this questionnaire at all.
    fn published(
        &self,
        questionnaire: Questionnaire,
        naming: Naming,
        is_insisted: bool,
    ) -> Option<Result<ColumnChoice, Rejection>> {
        let size = questionnaire.items_per_trait() * 5;
        let (positions, is_named) = self.positions(questionnaire, is_insisted);
        let is_of_another = match naming {
            Naming::Statement => {
                questionnaire == Questionnaire::MiniIpip && !is_insisted && self.statements.len() > size + 10
            }
            Naming::Position => positions.iter().any(|&(_, position)| position > size),
            Naming::Trait => {
                // The first five items under the IPIP's long names are half of that questionnaire, not the bfi.
                let is_long = |(_, item): &(usize, Numbered)| ["est", "csn"].contains(&item.prefix().as_str());
                let longest = self.by_trait.iter().map(|&(.., number)| number).max().unwrap_or(0);
                let is_cut = questionnaire != Questionnaire::Ipip50 && self.numbered.iter().any(is_long);
                longest != questionnaire.items_per_trait() || is_cut && !is_insisted
            }
        };
        if is_of_another {
            return None;
        }
        let matches = |item: &PublishedItem| -> Vec<usize> {
            match naming {
                Naming::Statement => {
                    self.statements.iter().filter(|it| Some(it.1) == item.statement).map(|it| it.0).collect()
                }
                Naming::Position => positions.iter().filter(|it| it.1 == item.position).map(|it| it.0).collect(),
                Naming::Trait => (self.by_trait.iter())
                    .filter(|(_, pole, number)| (pole.of, *number) == (item.of, item.number))
                    .map(|it| it.0)
                    .collect(),
            }
        };
        let name = |item: &PublishedItem| match naming {
            Naming::Statement => format!("“{}”", item.statement.unwrap_or_default()),
            Naming::Position => format!("item {}", item.position),
            Naming::Trait => format!("{}{}", ITEM_PREFIXES[item.of][0], item.number),
        };
        let (mut traits, mut missing, mut doubled) = (<[Vec<Column>; 5]>::default(), Vec::new(), None);
        for item in questionnaire.items() {
            match matches(&item)[..] {
                [] => missing.push(name(&item)),
                [index] => traits[item.of].push(column(self.header, index, item.reversed)),
                [first, second, ..] => doubled = Some(ambiguity(self.header, first, second, &name(&item))),
            }
        }
        let found = size - missing.len();
        if found * 5 < size * 4 {
            return None;
        }
        let form = Form::Answers(questionnaire);
        if !missing.is_empty() {
            let cause = format!("these look like {form}, but there is no column for {}", listed(missing, "or"));
            let issue = TableIssue::new(cause, format!("add what is missing; or {GIVE_A_KEY}")).at(self.header, 0);
            return Some(Err(Rejection::new(issue.asking(TableQuestion::Key { names: Vec::new() }), found)));
        }
        if let Some(issue) = doubled {
            return Some(Err(Rejection::new(issue, found)));
        }
        let is_used = |index: usize| traits.iter().flatten().any(|column| column.index == index);
        let is_marked = self.numbered.iter().any(|(index, item)| item.is_marked && is_used(*index));
        let basis = match naming {
            _ if is_insisted => KeyBasis::Insisted,
            Naming::Statement => KeyBasis::Stated,
            _ if is_marked => KeyBasis::Doubtful,
            Naming::Position if is_named => KeyBasis::Stated,
            Naming::Trait if questionnaire.items_per_trait() >= 5 && self.is_customary() => KeyBasis::Customary,
            _ => KeyBasis::Doubtful,
        };
        Some(Ok(ColumnChoice { form, basis, traits, warnings: Vec::new() }))
    }

    /// The columns that are numbered straight through a questionnaire, and whether their headers name this one.
    fn positions(&self, questionnaire: Questionnaire, is_insisted: bool) -> (Vec<(usize, usize)>, bool) {
        let names: &[&str] = match questionnaire {
            Questionnaire::Ipip50 => &["ipip50"],
            Questionnaire::MiniIpip => &["miniipip", "mipip", "ipip20"],
            Questionnaire::Tipi => &["tipi"],
            Questionnaire::Bfi25 => return (Vec::new(), false),
        };
        let mut runs = BTreeMap::<String, Vec<(usize, usize)>>::new();
        for (index, item) in self.numbered.iter().filter(|(_, item)| item.pole().is_none()) {
            runs.entry(item.stem.concat()).or_default().push((*index, item.number));
        }
        if let Some((_, run)) = runs.iter().find(|(stem, _)| names.iter().any(|name| stem.contains(name))) {
            return (run.clone(), true);
        }
        let is_ipip = |stem: &str| stem.contains("ipip") && questionnaire != Questionnaire::Tipi;
        runs.retain(|stem, run| run.len() == questionnaire.items_per_trait() * 5 && (is_insisted || is_ipip(stem)));
        (if runs.len() == 1 { runs.into_values().flatten().collect() } else { Vec::new() }, false)
    }

    /// Inventories such as the 16PF letter their items too, but go on to other letters.
    fn is_customary(&self) -> bool {
        let is_usual = |prefix: &str| ITEM_PREFIXES.as_flattened().iter().any(|it| it.eq_ignore_ascii_case(prefix));
        self.numbered.iter().all(|(_, item)| match item.prefix() {
            prefix if item.pole().is_some() => is_usual(&prefix),
            prefix => !["b", "f", "g", "h"].contains(&prefix.as_str()) || item.number < 4,
        })
    }

    fn as_is(&self) -> Result<ColumnChoice, Rejection> {
        let reject = |cause: String, index| {
            let issue = TableIssue::new(cause, GIVE_A_KEY).at(self.header, index);
            let likeness = self.numbered.len().max(self.statements.len());
            Err(Rejection::new(issue.asking(TableQuestion::Key { names: Vec::new() }), likeness))
        };
        if let Some((index, _)) = self.numbered.iter().find(|(_, item)| item.prefix() == "est") {
            return reject(
                "\"EST\" items may have been turned towards stability or towards neuroticism".into(),
                *index,
            );
        }
        let mut traits = <[Vec<Column>; 5]>::default();
        for &(index, pole, _) in &self.by_trait {
            // Beside `E2`, it is `E2R` that has been reversed.
            let text = self.header.text(index);
            let is_twin = |other: &str| other.starts_with(text) && other != text && is_marked(other, text);
            let index = self.header.texts().position(is_twin).unwrap_or(index);
            traits[pole.of].push(column(self.header, index, pole.reversed));
        }
        match traits.iter().position(Vec::is_empty) {
            Some(of) => reject(
                format!("no header names an item of {}, as \"{}1\" would", TRAIT_NAMES[of], ITEM_PREFIXES[of][0]),
                0,
            ),
            None => Ok(ColumnChoice { form: Form::AnswersAsIs, basis: KeyBasis::Stated, traits, warnings: Vec::new() }),
        }
    }

    fn unknown(&self, insisted: Option<Questionnaire>) -> Rejection {
        let mut runs = BTreeMap::<String, Vec<usize>>::new();
        for (index, text) in self.header.texts().enumerate() {
            let stem = text.find(|c: char| c.is_ascii_digit()).map(|digit| &text[..digit]);
            if let Some(stem) = stem.filter(|stem| stem.contains(char::is_alphabetic)) {
                runs.entry(stem.to_lowercase()).or_default().push(index);
            }
        }
        let by_trait = self.by_trait.iter().map(|&(index, ..)| index).collect();
        let quoting = self.statements.iter().map(|&(index, _)| index).collect();
        let items = runs.into_values().chain([by_trait, quoting]).max_by_key(Vec::len).unwrap_or_default();
        let (first, last) = (items.first().copied().unwrap_or(0), items.last().copied().unwrap_or(0));
        let these = format!("{} to {}", quoted(self.header.text(first)), quoted(self.header.text(last)));
        let cause = match insisted {
            Some(questionnaire) => {
                format!("{these} are not the {} items of the {questionnaire}", questionnaire.items_per_trait() * 5)
            }
            None => format!("{these} are items of a questionnaire whose key Mien lacks"),
        };
        let is_as_is = self.as_is().is_ok();
        let remedy = match is_as_is {
            true => format!("{GIVE_A_KEY}; if no item needs reversing, say so (--key {})", KeyChoice::AS_IS),
            false => GIVE_A_KEY.to_owned(),
        };
        let names = Vec::from_iter(is_as_is.then(|| KeyChoice::AS_IS.to_owned()));
        let error = TableIssue::new(cause, remedy).at(self.header, first).asking(TableQuestion::Key { names });
        Rejection::new(error, if items.len() >= MIN_NUMBERED { items.len() } else { 0 })
    }
}

/// Whether `header` is `plain` with a mark of reversal.
fn is_marked(header: &str, plain: &str) -> bool {
    let both = vocabulary::numbered(header).zip(vocabulary::numbered(plain));
    both.is_some_and(|(header, plain)| header.is_marked && header.number == plain.number)
}

fn by_own_key(header: &Record<'_>, key: &ScoringKey) -> Result<ColumnChoice, Rejection> {
    let simple = |text: &str| vocabulary::words(text).concat();
    let only_number = |text: &str| {
        let mut runs = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        runs.next_back().filter(|_| text.contains(char::is_alphabetic))?.parse::<usize>().ok()
    };
    let cells: Vec<_> = header.texts().map(|text| (text, simple(text), only_number(text))).collect();
    let (mut traits, mut missing, mut doubled) = (<[Vec<Column>; 5]>::default(), Vec::new(), None);
    for item in &key.items {
        let (name, number) = (simple(&item.name), item.name.parse::<usize>().ok());
        let tests: [&dyn Fn(usize) -> bool; 4] = [
            &|index| cells[index].0 == item.name,
            &|index| cells[index].1 == name,
            &|index| number.is_some() && cells[index].2 == number,
            // A form puts its own question before each statement.
            &|index| name.len() >= STATEMENT_BYTES.start && cells[index].1.ends_with(&name),
        ];
        let mut matches = tests.iter().map(|test| (0..cells.len()).filter(|&index| test(index)).collect::<Vec<_>>());
        match matches.find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [] => missing.push(quoted(&item.name)),
            [index] => traits[item.pole.of].push(column(header, index, item.pole.reversed)),
            [first, second, ..] => doubled = Some((first, second, &item.name)),
        }
    }
    let found = traits.iter().map(Vec::len).sum();
    if !missing.is_empty() {
        let cause = format!("the key has {}, but no column is headed so", listed(missing, "and"));
        let issue = TableIssue::new(cause, "name each item in the key as its column is headed").at(header, 0);
        return Err(Rejection::new(issue.asking(TableQuestion::Key { names: Vec::new() }), found));
    }
    match doubled {
        Some((first, second, name)) => {
            Err(Rejection::new(ambiguity(header, first, second, &format!("the key's {}", quoted(name))), found))
        }
        None => Ok(ColumnChoice { form: Form::AnswersByOwnKey, basis: KeyBasis::Stated, traits, warnings: Vec::new() }),
    }
}
