//! Finds one column of scores for each trait.

use mien_json::diagnostic::quoted;

use super::columns::{ColumnChoice, KeyBasis, Rejection, ambiguity, column};
use super::issue::{TableError, TableIssue};
use super::number;
use super::record::{Record, Records};
use super::types::{Form, TRAIT_NAMES};
use super::vocabulary::{self, ITEM_PREFIXES, NEUROTICISM, ScoreHeader, TablePole};

/// How many rows tell a set of scores from a set of yes-or-no classes.
const SAMPLE_ROWS: usize = 20;

/// For each trait, the columns that could hold it.
type Candidates = [Vec<(usize, TablePole)>; 5];

pub(super) fn choose(header: &Record<'_>, body: Records<'_>) -> Result<ColumnChoice, Rejection> {
    let readings: Vec<_> = (header.texts().enumerate())
        .flat_map(|(index, text)| vocabulary::score_headers(text).into_iter().map(move |reading| (index, reading)))
        .collect();
    let plain = candidates(&readings, |reading| match reading {
        ScoreHeader::Plain(pole) => Some(*pole),
        _ => None,
    });
    let likely = candidates(&readings, |reading| match reading {
        ScoreHeader::Likely(pole) => Some(*pole),
        _ => None,
    });
    let likeness = plain.iter().zip(&likely).filter(|(plain, likely)| plain.len() + likely.len() > 0).count();
    if let Some(index) = hexaco_column(header, &plain).filter(|_| likeness >= 3) {
        let cause = "these look like HEXACO scores, in which \"X\" is extraversion and \"E\" is emotionality";
        let remedy =
            "head the five columns to use with the Big Five's full names; emotionality is nearest to neuroticism";
        return Err(Rejection::new(TableIssue::new(cause, remedy).at(header, index), TRAIT_NAMES.len()));
    }

    let is_plain = is_complete(&plain) && !is_alphabet(header, &plain);
    let mut sets = if is_plain { Vec::new() } else { complete_sets(header, &readings) };
    if sets.len() > 1 {
        let holds_scores = |set: &Candidates| {
            let is_score = |text: &str| number::parse(text).is_some_and(|value| value != 0.0 && value != 1.0);
            body.iter().take(SAMPLE_ROWS).any(|row| set.iter().flatten().any(|&(index, _)| is_score(row.text(index))))
        };
        if sets.iter().any(holds_scores) {
            sets.retain(holds_scores);
        }
    }
    if let [first, second, ..] = &sets[..] {
        let issue = ambiguity(header, first[0][0].0, second[0][0].0, TRAIT_NAMES[0]);
        let issue = TableIssue::new(format!("there are several sets of scores: {}", issue.cause), "keep one set");
        return Err(Rejection::new(issue.at(header, second[0][0].0), TRAIT_NAMES.len()));
    }
    if sets.is_empty() && is_alphabet(header, &plain) {
        let cause = "the columns are lettered through the alphabet, so \"A\" or \"E\" need not be a trait";
        return Err(Rejection::new(TableIssue::new(cause, "head them with the traits' names").at(header, 0), 2));
    }

    let chosen = sets.pop().unwrap_or(plain);
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    let traits = std::array::from_fn(|of| {
        let name = TRAIT_NAMES[of];
        let found = if chosen[of].is_empty() { &likely[of] } else { &chosen[of] };
        match found[..] {
            [] => errors.push(missing_score(header, &readings, of)),
            [(index, _)] if chosen[of].is_empty() => {
                let cause = format!("{} was taken as the column for {name}", quoted(header.text(index)));
                let remedy = format!("if that is wrong, head the right one \"{name}\"");
                warnings.push(TableIssue::new(cause, remedy).at(header, index));
            }
            [_] => {}
            [(first, _), (second, _), ..] => errors.push(ambiguity(header, first, second, name)),
        }
        found.iter().map(|&(index, pole)| column(header, index, pole.reversed)).collect()
    });
    if !errors.is_empty() {
        return Err(Rejection::new(TableError { issues: errors, question: None }, likeness));
    }
    Ok(ColumnChoice { form: Form::Scores, basis: KeyBasis::Stated, traits, warnings })
}

fn candidates(readings: &[(usize, ScoreHeader)], pole_of: impl Fn(&ScoreHeader) -> Option<TablePole>) -> Candidates {
    let mut found = Candidates::default();
    for (index, pole) in readings.iter().filter_map(|(index, reading)| Some((*index, pole_of(reading)?))) {
        found[pole.of].push((index, pole));
    }
    found.iter_mut().for_each(Vec::dedup);
    found
}

fn is_complete(found: &Candidates) -> bool {
    found.iter().all(|columns| !columns.is_empty())
}

/// Each set of five headers that share their other words, such as `sEXT` to `sOPN`.
fn complete_sets(header: &Record<'_>, readings: &[(usize, ScoreHeader)]) -> Vec<Candidates> {
    let mut names: Vec<_> = (readings.iter())
        .filter_map(|(_, reading)| match reading {
            ScoreHeader::InSet(TablePole { of: 0, .. }, name) => Some(name),
            _ => None,
        })
        .collect();
    names.sort_unstable();
    names.dedup();
    let sets = names.into_iter().map(|wanted| {
        candidates(readings, |reading| match reading {
            ScoreHeader::InSet(pole, name) if name == wanted => Some(*pole),
            _ => None,
        })
    });
    sets.filter(|set| is_complete(set) && !is_alphabet(header, set)).collect()
}

/// Whether the header has what `like` would be with another letter for its trait's: `q_b` beside `q_a`.
fn sibling(header: &Record<'_>, like: &[(usize, TablePole)], letter: &str, other: &str) -> Option<usize> {
    let mut words = vocabulary::words(header.text(like.first()?.0));
    other.clone_into(words.iter_mut().rfind(|word| *word == letter)?);
    header.texts().position(|text| vocabulary::words(text) == words)
}

fn is_alphabet(header: &Record<'_>, found: &Candidates) -> bool {
    ["b", "d", "f"].iter().all(|other| sibling(header, &found[3], "a", other).is_some())
}

fn hexaco_column(header: &Record<'_>, plain: &Candidates) -> Option<usize> {
    let lettered = sibling(header, &plain[2], "e", "h").and(sibling(header, &plain[2], "e", "x"));
    let is_hexaco_word = |word: &String| ["hexaco", "honesty", "emotionality"].contains(&word.as_str());
    let named = || header.texts().position(|text| vocabulary::words(text).iter().any(is_hexaco_word));
    let lacks_neuroticism = !header.texts().flat_map(vocabulary::score_headers).any(
        |reading| matches!(reading, ScoreHeader::Plain(pole) | ScoreHeader::Likely(pole) if pole.of == NEUROTICISM),
    );
    lettered.or_else(|| named().filter(|_| lacks_neuroticism))
}

fn missing_score(header: &Record<'_>, readings: &[(usize, ScoreHeader)], of: usize) -> TableIssue {
    let name = TRAIT_NAMES[of];
    let opposite = ["closedness", "unconscientiousness", "introversion", "disagreeableness", "emotional stability"][of];
    match readings.iter().find(|(_, reading)| *reading == ScoreHeader::EitherWay(of)) {
        Some(&(index, _)) => TableIssue::new(
            format!("scores headed {} could be {name} or its opposite, {opposite}", quoted(header.text(index))),
            format!("head the column \"{name}\" or \"{opposite}\", whichever a high score means"),
        )
        .at(header, index),
        None => {
            let remedy = format!("head one \"{name}\" or \"{}\"", ITEM_PREFIXES[of][0]);
            TableIssue::new(format!("no column holds {name}"), remedy).at(header, 0)
        }
    }
}
