//! The scales that headers, titles and notes state.

use super::anchors;
use super::inference::known_ranges;
use super::mention::{ScaleClaim, ScaleMention};
use super::phrase::{Phrase, as_number, is_word};
use super::scale::Scale;
use super::vocabulary::{after_z, is_about_traits, the_only, words};

const JOINTS: &[&str] =
    &["..", "...", "-", "–", "—", "~", "〜", "_", "to", "through", "bis", "a", "à", "al", "tot", "till", "до"];
const SCALE_NOUNS: &[&str] = &["scale", "likert", "skala", "escala", "échelle", "scala", "schaal", "шкала"];
#[rustfmt::skip]
const SCORE_WORDS: &[&str] = &[
    "score", "scored", "scoring", "scaled", "rescaled", "rated", "rating", "value", "answer", "response", "coded",
    "mean", "sum", "possible", "werte",
];
const POINT_WORDS: &[&str] = &["point", "pt", "step", "stufig", "stufige", "stufigen", "punkte", "punto", "ponto"];
/// A range beside one of these counts them, and is no scale.
#[rustfmt::skip]
const COUNTED: &[&str] = &[
    "item", "question", "q", "age", "aged", "wave", "minute", "hour", "day", "week", "month", "year", "grade", "class",
    "classes", "participant", "subject", "respondent", "student", "pupil", "patient", "client", "person", "people",
    "children", "character", "npc", "player", "case", "id", "no", "group", "team", "cohort", "session", "visit",
    "trial", "round", "time", "phase", "study", "studies", "table", "figure", "fig", "page", "pp", "row", "column",
    "sheet", "chapter", "section", "part", "version", "episode", "season", "january", "february", "march", "april",
    "may", "june", "july", "august", "september", "october", "november", "december",
];
/// These stand between a number and the word that says what it is.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "a", "an", "the", "of", "on", "in", "from", "between", "is", "are", "was", "were", "range", "ranged", "ranging",
    "run", "go", "lie", "fall", "vary", "von", "de", "en", "da", "van", "от",
];
/// What a sentence about the scores may have as its subject, besides the words above.
#[rustfmt::skip]
const SUBJECTS: &[&str] = &[
    "all", "each", "these", "they", "which", "that", "and", "be", "been", "data", "number", "result", "dimension",
    "statement", "everything", "below", "above", "here", "self", "name",
];
const VERBS: &[&str] = &["is", "are", "was", "were", "rated", "measured", "scored"];
const MAX_TOP: f64 = 1_000.0;

/// What `Openness (1-7)`, `O_0_100` or `O (out of 7)` says.
pub(super) fn in_header(header: &str) -> Option<ScaleMention> {
    let mentions = with_both_ends(Statement::new(header, true, &[]).mentions());
    mentions.into_iter().min_by_key(|mention| !mention.is_sure)
}

/// What lines such as `Scores on a scale of 1-7` say.
pub(super) fn in_notes<'a>(notes: &[String], other_headers: impl Iterator<Item = &'a str>) -> Vec<ScaleMention> {
    let measure = |header| the_only(words(header).into_iter().filter(|word| !is_score_word(word)));
    let other_columns: Vec<_> = other_headers.filter_map(measure).collect();
    with_both_ends(notes.iter().flat_map(|note| Statement::new(note, false, &other_columns).mentions()).collect())
}

/// Joins a legend that gives each number a line of its own.
pub(super) fn notes<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    for line in lines {
        let is_entry = anchors::find(&Phrase::new(line)).first().is_some_and(|anchor| anchor.at == 0);
        match notes.last_mut() {
            Some(last) if is_entry => last.extend([", ", line]),
            _ => notes.push(line.to_owned()),
        }
    }
    notes
}

/// What a word in a header such as `O_z`, `TIPI_O` or `Openness percentile` implies.
pub(super) fn implied(header: &str) -> Option<Scale> {
    let by_word = words(header).into_iter().find_map(|word| match word.as_str() {
        "z" | "zscore" | "zscores" | "standardized" | "standardised" => Some(Scale::Z),
        "t" | "tscore" | "tscores" => Some(Scale::T),
        _ if word.starts_with("tipi") => Some(Scale::SEVEN_POINT),
        "percentile" | "percent" | "pct" => Some(Scale::PERCENT),
        word => after_z(word).map(|_| Scale::Z),
    });
    by_word.or(header.contains('%').then_some(Scale::PERCENT))
}

/// Whether it gives the lowest number a label such as `strongly agree` or `high`.
pub(super) fn runs_backwards(text: &str) -> bool {
    let statement = Statement::new(text, false, &[]);
    let mentions = statement.mentions();
    let is_lowest = |number: f64| {
        mentions.iter().any(|it| matches!(it.claim, ScaleClaim::Whole(Scale::Range(low, _)) if low == number))
    };
    anchors::find(&statement.phrase).iter().any(|anchor| anchor.is_top && is_lowest(anchor.number))
}

/// `min 1` and `max 7` together are 1-7.
fn with_both_ends(mut mentions: Vec<ScaleMention>) -> Vec<ScaleMention> {
    let bottom = mentions.iter().find_map(|it| if let ScaleClaim::Bottom(low) = it.claim { Some(low) } else { None });
    mentions.retain(|mention| !matches!(mention.claim, ScaleClaim::Bottom(_)));
    for mention in &mut mentions {
        if let (Some(low), ScaleClaim::Top(high)) = (bottom, mention.claim) {
            mention.claim = ScaleClaim::Whole(Scale::Range(low, high));
            // These may be the least and the most that anybody scored.
            mention.is_sure &= is_known(Scale::Range(low, high));
        }
    }
    mentions
}

/// A claim, its place in the phrase, and whether its wording is plain.
type Found = (ScaleClaim, usize, bool);

struct Statement<'a> {
    text: &'a str,
    phrase: Phrase,
    is_header: bool,
    /// Whether it is a header, or has a word for a scale or a score.
    is_on_scores: bool,
    /// What the unused columns hold, such as `mood`.
    other_columns: &'a [String],
}

impl<'a> Statement<'a> {
    fn new(text: &'a str, is_header: bool, other_columns: &'a [String]) -> Self {
        let phrase = Phrase::new(text);
        let is_on_scores = is_header || phrase.tokens().any(is_score_word);
        Self { text, phrase, is_header, is_on_scores, other_columns }
    }

    /// The most exact wording counts, so that `a 7-point scale (0-6)` is 0-6.
    fn mentions(&self) -> Vec<ScaleMention> {
        let everywhere = |find: fn(&Self, usize) -> Option<Found>| -> Vec<Found> {
            (0..self.phrase.len()).filter_map(|at| find(self, at)).collect()
        };
        let mut found = everywhere(Self::range);
        // A row of units has a range for each trait.
        if found.len() >= 5 && found.iter().all(|it| it.0 == found[0].0) {
            found.iter_mut().for_each(|it| it.2 = true);
        }
        let vaguer = [Vec::from_iter(self.legend()), everywhere(Self::end), everywhere(Self::points)];
        for more in vaguer.into_iter().chain([Vec::from_iter(self.standard_scores())]) {
            if !found.iter().any(|&(claim, _, is_plain)| is_plain && matches!(claim, ScaleClaim::Whole(_))) {
                found.extend(more);
            }
        }
        if found.is_empty() && self.phrase.tokens().any(|word| is_among(SCALE_NOUNS, word)) {
            found = everywhere(Self::bare_top);
        }
        let mention = |(claim, at, is_plain): Found| ScaleMention {
            claim,
            is_sure: is_plain && (self.is_header || !self.has_other_subject(at)),
            text: self.text.trim_matches([',', ';', '\t', '"', ' ']).to_owned(),
        };
        found.into_iter().map(mention).collect()
    }

    /// `1-7`, `between 1 and 7` or `1 (never) to 7`.
    fn range(&self, at: usize) -> Option<Found> {
        let phrase = &self.phrase;
        let low = phrase.number(at)?;
        let label = if phrase.token(at + 1) == "(" { phrase.after(at).position(|it| it == ")")? + 1 } else { 0 };
        let is_joint = |token: &&str| JOINTS.contains(token) || *token == "and" && phrase.previous(at) == "between";
        let joints = phrase.after(at + label).take_while(is_joint).count();
        let end = at + label + joints + 1;
        let high = phrase.number(end).filter(|&high| joints > 0 && low < high && high <= MAX_TOP)?;
        let goes_on = |mark: &str, beyond: usize| ["-", "/"].contains(&mark) && phrase.number(beyond).is_some();
        if goes_on(phrase.previous(at), at.wrapping_sub(2)) || goes_on(phrase.token(end + 1), end + 2) {
            return None;
        }
        let scale = Scale::Range(low, high);
        let (previous, next, topic) = (self.word_before(at), self.word_after(end), self.topic(at));
        let is_bracketed = phrase.before(at).find(|it| "([)]".contains(it)).is_some_and(|it| "([".contains(it));
        let is_plain = if is_among(SCALE_NOUNS, next) || is_among(POINT_WORDS, next) || is_among(SCALE_NOUNS, topic) {
            true
        } else if is_among(COUNTED, previous) || is_among(COUNTED, next) {
            return None;
        } else if self.is_header && is_bracketed {
            !is_word(previous) || is_among(LINKS, previous) || is_score_word(previous) || is_about_traits(previous)
        } else if self.is_header {
            is_known(scale).then_some(true)?
        } else if is_among(COUNTED, topic) || !is_known(scale) {
            self.is_on_scores.then_some(false)?
        } else {
            let stands_alone = !is_word(previous) && !is_word(next) && previous != ",";
            let is_only_range = topic.is_empty() && phrase.before(at).any(|word| word == "range");
            is_score_word(topic) || is_only_range || label > 0 || self.is_on_scores && stands_alone
        };
        Some((ScaleClaim::Whole(scale), at, is_plain))
    }

    /// `1 = low, 7 = high`.
    fn legend(&self) -> Option<Found> {
        let anchors = anchors::find(&self.phrase);
        let (first, last) = (anchors.first()?, anchors.last()?);
        let [low, high] = [first.number.min(last.number), first.number.max(last.number)];
        let (scale, is_rating) = (Scale::Range(low, high), first.is_rating && last.is_rating);
        // Codes such as `0 = male, 1 = female` are written the same way.
        let is_scale = is_known(scale) && (high >= 4.0 || is_rating && low < 0.0);
        is_scale.then_some((ScaleClaim::Whole(scale), first.at, self.is_on_scores || is_rating))
    }

    /// `out of 7`, `/7`, `max. 7` or `lowest possible score: 1`.
    fn end(&self, at: usize) -> Option<Found> {
        let phrase = &self.phrase;
        let number = phrase.count(at).filter(|number| number.fract() == 0.0 && *number <= MAX_TOP)?;
        // In any other row, `Max` and a number in the next cell may be a name and an age.
        let crosses_cells = phrase.tokens().any(|word| word == "possible");
        let is_gap = |token: &&str| {
            ["of", "is", ":", "=", ".", "_"].contains(token)
                || is_score_word(token)
                || crosses_cells && [",", ";", "|"].contains(token)
        };
        let gap = phrase.before(at).take_while(is_gap).count();
        let mut lead = phrase.before(at).skip(gap);
        let is_fraction = |before: Option<&str>| before.and_then(as_number).is_some();
        let claim = match lead.next()? {
            _ if is_among(COUNTED, self.word_after(at)) => return None,
            "out" if !is_fraction(lead.next()) => ScaleClaim::Top(number),
            "/" if gap == 0 && self.is_on_scores && !is_fraction(lead.next()) => ScaleClaim::Top(number),
            "max" | "maximum" => ScaleClaim::Top(number),
            "min" | "minimum" => ScaleClaim::Bottom(number),
            "highest" if crosses_cells => ScaleClaim::Top(number),
            "lowest" if crosses_cells => ScaleClaim::Bottom(number),
            _ => return None,
        };
        Some((claim, at, self.is_on_scores))
    }

    /// `7-point`, `seven point` or `7pt`.
    fn points(&self, at: usize) -> Option<Found> {
        let unit = self.phrase.after(at).find(|token| !["-", "–", "_"].contains(token))?;
        let claim = match self.phrase.count(at).filter(|_| is_among(POINT_WORDS, unit))? {
            count @ (4.0 | 5.0 | 6.0 | 7.0 | 9.0) => ScaleClaim::Whole(Scale::Range(1.0, count)),
            count @ (8.0 | 10.0 | 100.0) => ScaleClaim::Top(count),
            11.0 => ScaleClaim::Whole(Scale::Range(0.0, 10.0)),
            _ => return None,
        };
        // Four points run from 0 as often as from 1, and `5 points` may be a difference.
        let names_scale = !unit.ends_with('s') || self.phrase.tokens().any(|word| is_among(SCALE_NOUNS, word));
        Some((claim, at, self.is_on_scores && names_scale && self.phrase.count(at) != Some(4.0)))
    }

    fn standard_scores(&self) -> Option<Found> {
        let words = if self.is_header || !self.is_on_scores { Vec::new() } else { words(self.text) };
        let says = |letter: &str| words.windows(2).any(|pair| pair[0] == letter && pair[1].starts_with("score"));
        let scale = says("z").then_some(Scale::Z).or(says("t").then_some(Scale::T))?;
        Some((ScaleClaim::Whole(scale), 0, true))
    }

    /// The 7 of `Likert-7`, or of any wording that is not known here.
    fn bare_top(&self, at: usize) -> Option<Found> {
        let top = self.phrase.count(at).filter(|top| [6.0, 7.0, 8.0, 9.0, 10.0].contains(top))?;
        let is_aside = |token: &&str| as_number(token).is_some() || JOINTS.contains(token) || *token == "/";
        let beside = [self.phrase.before(at).find(|it| !is_aside(it)), self.phrase.after(at).find(|it| !is_aside(it))];
        let is_count = beside.into_iter().flatten().any(|word| is_among(COUNTED, word));
        let is_in_date = self.phrase.clause(at).iter().filter_map(|it| as_number(it)).any(|it| it > MAX_TOP);
        (!is_count && !is_in_date).then_some((ScaleClaim::Top(top), at, false))
    }

    /// Whether its clause is about something else, as in `Mood was rated on a 7-point scale`.
    fn has_other_subject(&self, at: usize) -> bool {
        let is_foreign = |word: &str| {
            let is_listed = [LINKS, SUBJECTS, COUNTED].iter().any(|list| is_among(list, word));
            is_word(word) && !is_listed && !is_score_word(word) && !is_about_traits(word)
        };
        let clause = self.phrase.clause(at);
        let subject = clause.windows(2).find(|pair| VERBS.contains(&pair[1].as_str())).map(|pair| &pair[0]);
        subject.is_some_and(|word| is_foreign(word))
            || clause.iter().any(|word| self.other_columns.contains(word) && is_foreign(word))
    }

    /// The nearest word before a number that could say what it is.
    fn topic(&self, at: usize) -> &str {
        let is_gap = |token: &&str| is_among(LINKS, token) || "([:=_-–#".contains(token);
        self.phrase.before(at).find(|token| !is_gap(token)).unwrap_or_default()
    }

    fn word_before(&self, at: usize) -> &str {
        self.phrase.before(at).find(|token| !["_", "#", "."].contains(token)).unwrap_or_default()
    }

    fn word_after(&self, at: usize) -> &str {
        self.phrase.after(at).find(|token| !["_", "-"].contains(token)).unwrap_or_default()
    }
}

/// In the singular or the plural.
fn is_among(list: &[&str], word: &str) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|singular| list.contains(&singular))
}

fn is_score_word(word: &str) -> bool {
    is_among(SCALE_NOUNS, word) || is_among(SCORE_WORDS, word)
}

fn is_known(scale: Scale) -> bool {
    known_ranges().any(|known| known == scale) || [Scale::Range(1.0, 100.0), Scale::Range(1.0, 99.0)].contains(&scale)
}
