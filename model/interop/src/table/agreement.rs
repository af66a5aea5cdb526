//! Checks a key against the answers: once keyed, the items of a trait should rise and fall together.

use mien_json::diagnostic::quoted;

use super::columns::KeyBasis;
use super::grid::ValueGrid;
use super::header::Header;
use super::issue::{TableError, TableIssue, TableQuestion};
use super::items::{self, GIVE_A_KEY};
use super::options::KeyChoice;
use super::questionnaire::Questionnaire;
use super::types::Form;

/// More people than this change no verdict.
const MAX_PEOPLE: usize = 3_000;
const MIN_PEOPLE: usize = 3;
/// With this many people, items that belong together show it.
const MANY_PEOPLE: usize = 30;
/// People who agree with everything pull a rightly keyed pair down by about this much. Items that belong together
/// correlate by more.
const WEAK_CORRELATION: f64 = 0.1;
/// How many standard errors beyond chance count as evidence.
const STANDARD_ERRORS: f64 = 4.0;

/// Two items of one trait, by their columns in the grid.
struct ItemPair {
    of: usize,
    items: [usize; 2],
    /// Before any reversing.
    correlation: f64,
    people: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Confirmed,
    /// There are too few answers to tell.
    Unknown,
    Unrelated,
    Contradicted,
}

/// Stops if the answers speak against the header's key, or fail to bear out one that is in doubt.
pub(super) fn check(header: &mut Header<'_>, grid: &ValueGrid) -> Result<(), TableError> {
    let pairs = pairs(grid);
    let reversed: Vec<_> = header.columns.all().map(|column| column.reversed).collect();
    let fit = fit_of(&pairs, &reversed);
    let (key, name) = match header.form {
        Form::Answers(questionnaire) => (format!("the {questionnaire} key"), Some(questionnaire.to_string())),
        Form::AnswersAsIs => ("reversing no item".to_owned(), None),
        _ => ("the key".to_owned(), None),
    };
    if header.form == Form::Answers(Questionnaire::MiniIpip) && header.basis == KeyBasis::Doubtful {
        // Its key is also published with each trait's reversed items last.
        let sorted: Vec<_> = (0..reversed.len()).map(|item| item % 4 >= 2 || item == 1).collect();
        if fit != Fit::Confirmed && fit_of(&pairs, &sorted) == Fit::Confirmed {
            header.columns.traits.iter_mut().flatten().zip(sorted).for_each(|(column, is)| column.reversed = is);
            return Ok(());
        }
    }

    let is_reversed_already =
        reversed.contains(&true) && fit_of(&pairs, &vec![false; reversed.len()]) == Fit::Confirmed;
    let mut at = 0;
    let cause = match (fit, header.basis) {
        (Fit::Confirmed, _) | (Fit::Unknown, KeyBasis::Stated | KeyBasis::Insisted) => return Ok(()),
        (Fit::Unknown, KeyBasis::Customary) => {
            let cause =
                format!("the headers are those of {}, but too few people answered to check the key", header.form);
            header.warnings.push(TableIssue::new(cause, "for another questionnaire, give its key (--key FILE)"));
            return Ok(());
        }
        (Fit::Unknown, KeyBasis::Doubtful) => {
            format!("these may be {}, but neither the headers nor the answers show the order of the items", header.form)
        }
        (Fit::Unrelated, _) => format!("{key} does not fit: the items that it gives to one trait are unrelated"),
        (Fit::Contradicted, _) if is_reversed_already => {
            format!("{key} does not fit: each trait's items agree as they stand, as if reversed already")
        }
        (Fit::Contradicted, _) => {
            let columns: Vec<_> = header.columns.all().collect();
            let worst = pairs.iter().min_by(|a, b| a.keyed(&reversed).total_cmp(&b.keyed(&reversed)));
            let [first, second] = worst.map_or([0, 0], |pair| pair.items).map(|item| columns[item]);
            let ways = ["together", "opposite ways"];
            let (wanted, found) = if first.reversed == second.reversed { (0, 1) } else { (1, 0) };
            at = second.index;
            let both = format!("{} and {}", quoted(&first.header), quoted(&second.header));
            format!("{key} does not fit: by it {both} should go {}, but they go {}", ways[wanted], ways[found])
        }
    };
    // Made-up answers are unrelated under any key, so that alone does not overrule a key that the user gave.
    if header.basis == KeyBasis::Insisted || name.is_none() && fit == Fit::Unrelated {
        let issue = TableIssue::new(cause, "it was used as you asked; check that it is the right one");
        header.warnings.push(issue.at(&header.record, at));
        return Ok(());
    }
    let as_is = (is_reversed_already && items::can_be_taken_as_is(&header.record)).then(|| KeyChoice::AS_IS.to_owned());
    let mut remedy = match header.form {
        Form::AnswersByOwnKey => "correct the key, or leave such items out of it".to_owned(),
        _ => GIVE_A_KEY.to_owned(),
    };
    remedy.extend(as_is.as_ref().map(|name| format!("; to average them as they are, use --key {name}")));
    remedy.extend(name.as_ref().map(|name| format!("; if it is the right key after all, use --key {name}")));
    let question = TableQuestion::Key { names: as_is.into_iter().chain(name).collect() };
    Err(TableIssue::new(cause, remedy).at(&header.record, at).asking(question))
}

impl ItemPair {
    fn keyed(&self, reversed: &[bool]) -> f64 {
        if reversed[self.items[0]] == reversed[self.items[1]] { self.correlation } else { -self.correlation }
    }
}

fn fit_of(pairs: &[ItemPair], reversed: &[bool]) -> Fit {
    let all: Vec<_> = pairs.iter().collect();
    let traits: [Vec<_>; 5] = std::array::from_fn(|of| pairs.iter().filter(|pair| pair.of == of).collect());
    // Between unrelated items, (n - 1) r² has a mean of 1/2 and a variance of 5/4 when only negative r are counted.
    let opposition = |pairs: &[&ItemPair]| {
        let term =
            |pair: &&ItemPair| (pair.people - 1) as f64 * (pair.keyed(reversed) + WEAK_CORRELATION).min(0.0).powi(2);
        let count = pairs.len().max(1) as f64;
        (pairs.iter().map(term).sum::<f64>() - count / 2.0) / (count * 1.25).sqrt()
    };
    // One trait of five stands out by chance more easily.
    if opposition(&all) > STANDARD_ERRORS || traits.iter().any(|pairs| opposition(pairs) > STANDARD_ERRORS + 1.0) {
        return Fit::Contradicted;
    }
    let mean = |pairs: &[&ItemPair]| pairs.iter().map(|pair| pair.keyed(reversed)).sum::<f64>() / pairs.len() as f64;
    let error_of = |pairs: &[&ItemPair]| 1.0 / (pairs.iter().map(|pair| pair.people - 1).sum::<usize>() as f64).sqrt();
    // Items that were reversed already show in fewer people, since every pair with one reversed item errs alike.
    let mixed: Vec<_> = pairs.iter().filter(|pair| reversed[pair.items[0]] != reversed[pair.items[1]]).collect();
    if mean(&mixed) < -(STANDARD_ERRORS * error_of(&mixed)).max(WEAK_CORRELATION) {
        return Fit::Contradicted;
    }
    let error = error_of(&all);
    let is_many = pairs.iter().any(|pair| pair.people >= MANY_PEOPLE);
    if mean(&all) > (STANDARD_ERRORS * error).max(WEAK_CORRELATION) && traits.iter().all(|pairs| mean(pairs) > 0.0) {
        Fit::Confirmed
    } else if is_many && mean(&all) + 2.0 * error < WEAK_CORRELATION {
        Fit::Unrelated
    } else {
        Fit::Unknown
    }
}

fn pairs(grid: &ValueGrid) -> Vec<ItemPair> {
    let mut pairs = Vec::new();
    for (of, columns) in grid.traits.iter().enumerate() {
        for items in columns.clone().flat_map(|first| (first + 1..columns.end).map(move |second| [first, second])) {
            let answers = grid.rows().take(MAX_PEOPLE).map(|row| (row[items[0]], row[items[1]]));
            let answers = answers.filter(|(x, y)| !x.is_nan() && !y.is_nan());
            let (mut people, mut sums) = (0, [0.0; 5]);
            for (x, y) in answers {
                people += 1;
                sums.iter_mut().zip([x, y, x * x, y * y, x * y]).for_each(|(sum, term)| *sum += term);
            }
            let (n, [x, y, xx, yy, xy]) = (people as f64, sums);
            let scatter = (n * xx - x * x) * (n * yy - y * y);
            if people >= MIN_PEOPLE && scatter > 1e-9 {
                pairs.push(ItemPair { of, items, correlation: (n * xy - x * y) / scatter.sqrt(), people });
            }
        }
    }
    pairs
}
