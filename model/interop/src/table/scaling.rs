//! Settles a table's scale from what the user, the file and the values say, in that order.

use std::cell::LazyCell;
use std::cmp::Ordering;

use mien_json::diagnostic::quoted;

use super::grid::ValueGrid;
use super::header::Header;
use super::inference::{Spread, is_code};
use super::issue::{TableError, TableIssue, TableQuestion, listed};
use super::likert::{MAX_STRENGTH, PLAIN_STRENGTH};
use super::mention::{ScaleClaim, ScaleMention};
use super::row::{Notation, RowReader};
use super::scale::{Scale, ScaleSource};
use super::stated;
use super::types::Form;
use super::vocabulary::the_only;

/// Stray cells beyond this many are counted and not shown.
const MAX_STRAYS_SHOWN: usize = 8;
const MAX_CODES: usize = 4;
const MAX_MENTIONED: usize = 3;
/// How many columns are searched for what else a note could be about.
const MAX_OTHER_COLUMNS: usize = 500;
/// So many answers use every step of their scale.
const MANY_ANSWERS: usize = 60;

pub(super) type Scales = ([Scale; 5], ScaleSource);

/// What is known of a table besides its values.
pub(super) struct ScaleClues<'a> {
    header: &'a Header<'a>,
    given: Option<Scale>,
    notation: Option<Notation>,
    /// The titles above the table, and the notes in it.
    notes: Vec<String>,
    in_notes: Vec<ScaleMention>,
    /// One for each column of values.
    in_headers: Vec<Option<ScaleMention>>,
    /// How many cells the rows have before the header's first.
    shift: usize,
}

impl<'a> ScaleClues<'a> {
    pub fn new(header: &'a Header<'a>, given: Option<Scale>, reader: &RowReader<'_>, notes: &[String]) -> Self {
        let lines = header.titles.lines().chain(notes.iter().map(String::as_str));
        let notes = stated::notes(lines.filter(|line| !line.trim().is_empty()));
        let is_used = |index| header.columns.all().chain(&header.columns.name).any(|column| column.index == index);
        let others = header.record.texts().enumerate().take(MAX_OTHER_COLUMNS).filter(|&(index, _)| !is_used(index));
        let mut in_headers: Vec<_> = header.columns.all().map(|column| stated::in_header(&column.header)).collect();
        // Items named like `Q2_1_5` and `Q2_1_7` state no scale.
        if header.form != Form::Scores && the_only(in_headers.iter().flatten().map(|it| it.claim)).is_none() {
            in_headers.clear();
        }
        let in_notes = stated::in_notes(&notes, others.map(|(_, text)| text));
        Self { header, given, notation: reader.notation, notes, in_notes, in_headers, shift: reader.shift }
    }

    /// Worded answers become numbers, and an unanswered item's 0 becomes no value.
    pub fn settle(&self, grid: &mut ValueGrid) -> Result<Scales, TableError> {
        if self.notation == Some(Notation::Words) {
            return self.number_the_words(grid);
        }
        let mut statements = self.header.columns.all().map(|it| &it.header).chain(&self.notes);
        if let Some(text) = statements.find(|text| stated::runs_backwards(text)) {
            let cause = format!("{} says that 1 is the top of the scale", quoted(text));
            let remedy = "recode the values so that a high number means more, and remove that remark";
            return Err(TableIssue::new(cause, remedy).at(&self.header.record, 0).into());
        }
        let Some((scales, source)) = self.known(grid)? else { return self.infer(grid) };
        let sample = grid.sample();
        let [low, high] = scales[0].ends();
        let (zeros, answers) = (sample.those(|value| value == 0.0).count, sample.all.count);
        let (min, max) = (sample.all.min, sample.all.max);
        drop(sample);
        let from_zero = Scale::Range(0.0, high - 1.0);
        if self.header.form != Form::Scores && low == 1.0 && min == 0.0 {
            let is_open = source == ScaleSource::Questionnaire;
            if is_open && max == high - 1.0 && zeros * 50 > answers {
                return Ok(([from_zero; 5], ScaleSource::Values));
            }
            if is_open && (max < high || zeros * 10 > answers) {
                let cause = format!("0 may be the lowest answer, or stand for no answer on the scale {}", scales[0]);
                let scales = vec![if max < high { from_zero } else { Scale::Range(0.0, max) }];
                return Err(self.ask(cause, scales, vec![0.0]));
            }
            grid.values.iter_mut().filter(|value| **value == 0.0).for_each(|value| *value = f64::NAN);
        }
        self.refuse_strays(grid, scales, &format!("({source})"))?;
        if source == ScaleSource::Questionnaire {
            self.refuse_disputed(scales[0], grid.sample().all, "the questionnaire's own is")?;
        }
        if source == ScaleSource::Questionnaire && min <= low && max <= high - 1.0 && answers >= MANY_ANSWERS {
            let cause = format!("the questionnaire's scale is {}, but no value is above {max}", scales[0]);
            return Err(self.ask(cause, vec![Scale::Range(low, max.ceil()), scales[0]], Vec::new()));
        }
        Ok((scales, source))
    }

    fn known(&self, grid: &ValueGrid) -> Result<Option<Scales>, TableError> {
        let shared = |scale, source| Ok(Some(([scale; 5], source)));
        if let Some(scale) = self.given {
            return shared(scale, ScaleSource::Given);
        }
        let headers = || self.header.columns.all().map(|column| column.header.as_str());
        let all = LazyCell::new(|| grid.sample().all);
        let scale_in = |mention: &ScaleMention| mention.scale(|| all.min);
        let in_headers: Vec<_> = self.in_headers.iter().map(|it| it.as_ref().and_then(scale_in)).collect();
        let tops = || self.in_headers.iter().flatten().filter(|it| matches!(it.claim, ScaleClaim::Top(_)));
        if in_headers.contains(&None) && tops().count() > 0 && the_only(tops().map(|it| it.claim)).is_none() {
            return Err(self.mixed_scales());
        }
        match (the_only(in_headers.iter().flatten()), &in_headers[..]) {
            (Some(&scale), _) => return shared(scale, ScaleSource::Stated),
            (None, &[Some(o), Some(c), Some(e), Some(a), Some(n)]) => {
                return Ok(Some(([o, c, e, a, n], ScaleSource::Stated)));
            }
            (None, scales) if scales.iter().any(Option::is_some) => return Err(self.mixed_scales()),
            _ => {}
        }
        if self.notation == Some(Notation::Percentage) {
            return shared(Scale::PERCENT, ScaleSource::Stated);
        }
        // `T` may stand for total, and `percent` may head fractions.
        let is_credible = |&scale: &Scale| match scale {
            Scale::T => (38.0..=62.0).contains(&all.mean()) && (all.max > 50.0 || all.mean() > 45.0),
            Scale::Z => all.mean().abs() < 2.0 || all.min < 0.0,
            _ if scale == Scale::PERCENT => all.max > 1.0,
            _ => all.mean() <= scale.ends()[1] && all.mean() >= scale.ends()[0],
        };
        if self.header.form == Form::Scores {
            let implied: Vec<_> = headers().map(stated::implied).collect();
            match the_only(implied.iter().copied()) {
                Some(Some(scale)) if is_credible(&scale) && scale == Scale::SEVEN_POINT => {
                    return shared(scale, ScaleSource::Questionnaire);
                }
                Some(Some(scale)) if is_credible(&scale) => return shared(scale, ScaleSource::Stated),
                None if implied.iter().any(|scale| matches!(scale, Some(Scale::Z | Scale::T))) => {
                    return Err(self.mixed_scales());
                }
                _ => {}
            }
        }
        match (the_only(self.in_notes.iter().filter_map(scale_in).filter(is_credible)), self.header.form) {
            (Some(scale), _) => shared(scale, ScaleSource::Stated),
            (None, Form::Answers(questionnaire)) => shared(questionnaire.scale(), ScaleSource::Questionnaire),
            _ => Ok(None),
        }
    }

    fn infer(&self, grid: &ValueGrid) -> Result<Scales, TableError> {
        let sample = grid.sample();
        if let Some(rest) = sample.without_strays() {
            self.refuse_strays(grid, [rest; 5], "")?;
        }
        if let Some(scale) = sample.only_scale() {
            self.refuse_disputed(scale, sample.all, "the values suggest")?;
            return Ok(([scale; 5], ScaleSource::Values));
        }
        let mut scales = Vec::new();
        let mentioned = self.mentions().flat_map(|mention| mention.readings(sample.all)).take(MAX_MENTIONED);
        for scale in mentioned.chain(sample.candidates()) {
            if !scales.contains(&scale) {
                scales.push(scale);
            }
        }
        let span = format!("the values run from {} to {}", short(sample.all.min), short(sample.all.max));
        let cause = match &scales[..] {
            [] => format!("{span}, which is none of the usual scales"),
            _ => format!("{span}, and nothing says whether the scale is {}, or another", listed(&scales, "or")),
        };
        let mut error = self.ask(cause, scales, Vec::new());
        if self.header.form == Form::Scores {
            error.issues[0].remedy += ", or state each column's in its header, as in \"openness (10-50)\"";
        }
        Err(error)
    }

    fn mentions(&self) -> impl Iterator<Item = &ScaleMention> {
        self.in_headers.iter().flatten().chain(&self.in_notes)
    }

    /// Asks where the file may be stating another scale than this one.
    fn refuse_disputed(&self, scale: Scale, values: Spread, basis: &str) -> Result<(), TableError> {
        for mention in self.mentions() {
            let mut scales = mention.readings(values);
            if !scales.is_empty() && !scales.contains(&scale) {
                let (text, meant) = (quoted(&mention.text), listed(&scales, "or"));
                scales.push(scale);
                return Err(self.ask(
                    format!("{text} may mean the scale {meant}, but {basis} {scale}"),
                    scales,
                    Vec::new(),
                ));
            }
        }
        Ok(())
    }

    /// Names the cells that their trait's scale does not hold. With no `source`, the scale is only the others' range.
    fn refuse_strays(&self, grid: &ValueGrid, scales: [Scale; 5], source: &str) -> Result<(), TableError> {
        let scale_of: Vec<_> =
            grid.traits.iter().zip(scales).flat_map(|(items, scale)| items.clone().map(move |_| scale)).collect();
        let cells = grid.values.iter().enumerate().map(|(at, &value)| (at / grid.width(), at % grid.width(), value));
        let strays = cells.filter(|&(_, item, value)| !value.is_nan() && !scale_of[item].holds(value));
        let count = strays.clone().count();
        if count == 0 {
            return Ok(());
        }
        let mut codes = Vec::new();
        for (.., value) in strays.clone() {
            if codes.len() <= MAX_CODES && !codes.contains(&value) {
                codes.push(value);
            }
        }
        // Many different values outside a scale mean that the scale is wrong.
        let could_be_code = |&value: &f64| value.fract() == 0.0 && (value <= 10.0 || codes.len() == 1);
        let is_few = count * 10 <= grid.values.len();
        if codes.len() > MAX_CODES || !codes.iter().all(|it| *it <= 0.0 || is_code(*it) || is_few && could_be_code(it))
        {
            codes.clear();
        }
        let candidates = grid.sample().candidates();
        let remedy = format!("correct it; or {}", ways_on(&candidates, &codes));
        let columns: Vec<_> = self.header.columns.all().collect();
        let mut rows = self.header.body.iter().peekable();
        let mut issues = Vec::new();
        for (person, item, _) in strays.take(MAX_STRAYS_SHOWN) {
            while rows.next_if(|row| row.line < grid.people[person].0).is_some() {}
            let (Some(row), column) = (rows.peek(), columns[item]) else { break };
            let [low, high] = scale_of[item].ends().map(short);
            let problem = match source {
                "" => format!("stands apart from the other values, which run from {low} to {high}"),
                _ => format!("is outside the scale {} {source}", scale_of[item]),
            };
            let index = column.index + self.shift;
            let cause = format!("{} under {} {problem}", quoted(row.text(index)), quoted(&column.header));
            issues.push(TableIssue::new(cause, &remedy).at(row, index));
        }
        issues.sort_by_key(|issue| (issue.line, issue.column));
        if count > issues.len() {
            issues.push(TableIssue::new(format!("{} more cells are like these", count - issues.len()), remedy));
        }
        Err(TableError { issues, question: Some(TableQuestion::Scale { scales: candidates, codes }) })
    }

    /// The strengths that occur become equal steps on each side of the middle.
    fn number_the_words(&self, grid: &mut ValueGrid) -> Result<Scales, TableError> {
        let sample = grid.sample();
        let occurs = |strength: f64| sample.values.clone().any(|value| value == strength);
        let all_strengths = (1..=MAX_STRENGTH).map(|strength| strength as f64);
        let strengths: Vec<_> = all_strengths.filter(|&strength| occurs(strength) || occurs(-strength)).collect();
        let is_symmetric = strengths.iter().all(|&strength| occurs(strength) && occurs(-strength));
        let (has_middle, is_many) = (occurs(0.0), sample.all.count >= MANY_ANSWERS);
        drop(sample);
        let seen = 2 * strengths.len() + usize::from(has_middle);
        let is_range = |scale: &Scale| matches!(scale, Scale::Range(low, high) if high - low <= 10.0);
        let stated = the_only(self.mentions().filter_map(|mention| mention.scale(|| 1.0)).filter(is_range));
        let told = self.given.or(stated);
        let expected = match self.header.form {
            Form::Answers(questionnaire) => told.or(Some(questionnaire.scale())),
            _ => told,
        };
        let expected = expected.map(|scale| (scale.ends()[1] - scale.ends()[0]) as u16 as usize + 1);
        // No scale ends at `moderately agree`, and only some end at a plain `agree`.
        let strongest = strengths.last().map_or(Ordering::Equal, |it| it.total_cmp(&PLAIN_STRENGTH.into()));
        let may_have_ends = strongest.is_ge() || told.is_some();
        let has_ends = strongest.is_gt() || strongest.is_eq() && is_many && expected.is_none_or(|it| it < seen);
        let lacks_ends = strongest.is_lt() || strongest.is_eq() && told.is_some() && strengths.len() >= 2;
        let is_complete =
            is_symmetric && has_ends && strengths.len() >= 2 && (is_many || has_middle && expected.is_none());
        let points = match expected {
            Some(points) if points == seen && may_have_ends => points,
            _ if is_complete && told.is_none() => seen,
            Some(points) if !has_middle && points == seen + 1 && may_have_ends => points,
            Some(points) if lacks_ends && (points == seen + 2 || !has_middle && points == seen + 3) => points,
            _ => {
                let cause = format!("the worded answers show {seen} steps, which may not be all that were offered");
                let remedy = "export the answers as numbers; or, if those are all, set the scale (--scale)";
                let with_ends = (strongest.is_le() && strengths.len() >= 2).then_some(seen + 2);
                let scales =
                    with_ends.into_iter().chain([seen.max(2)]).map(|it| Scale::Range(1.0, it as f64)).collect();
                let question = TableQuestion::Scale { scales, codes: Vec::new() };
                return Err(TableIssue::new(cause, remedy).at(&self.header.record, 0).asking(question));
            }
        };
        let (middle, half_step) = ((points + 1) as f64 / 2.0, if points % 2 == 0 { 0.5 } else { 0.0 });
        for value in grid.values.iter_mut().filter(|value| !value.is_nan()) {
            let steps = strengths.iter().filter(|&&strength| strength <= value.abs()).count() as f64;
            *value = middle + (steps - half_step).copysign(*value);
        }
        let source = match told {
            _ if self.given.is_some() => ScaleSource::Given,
            None if points != seen => ScaleSource::Questionnaire,
            _ => ScaleSource::Stated,
        };
        Ok(([Scale::Range(1.0, points as f64); 5], source))
    }

    fn mixed_scales(&self) -> TableError {
        let remedy =
            "state every column's range in its header, as in \"openness (10-50)\", or set one for all (--scale)";
        let issue = TableIssue::new("the headers state different scales", remedy).at(&self.header.record, 0);
        issue.asking(TableQuestion::Scale { scales: Vec::new(), codes: Vec::new() })
    }

    fn ask(&self, cause: String, scales: Vec<Scale>, codes: Vec<f64>) -> TableError {
        let first = self.header.columns.all().map(|column| column.index).min().unwrap_or(0);
        let issue = TableIssue::new(cause, ways_on(&scales, &codes)).at(&self.header.record, first);
        issue.asking(TableQuestion::Scale { scales, codes })
    }
}

fn ways_on(scales: &[Scale], codes: &[f64]) -> String {
    let scale = scales.first().map_or("--scale LOW-HIGH".to_owned(), |scale| format!("such as --scale {scale}"));
    let codes: Vec<_> = codes.iter().map(f64::to_string).collect();
    match codes.join(",") {
        codes if codes.is_empty() => format!("set the scale ({scale})"),
        codes => format!("if it means no answer, say so (--missing {codes}); or set the scale ({scale})"),
    }
}

fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
