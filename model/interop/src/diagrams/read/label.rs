//! The number in an edge's label that may be its weight, judged by the words around it.

use std::ops::Range;

use super::number;
use super::scan::{is_among, is_digits, single_spaced};

/// Looking at no more than the last few numbers keeps a label of a million quick.
const MAX_NUMBERS: usize = 16;
const OPENING: [char; 4] = ['(', '[', '{', '（'];
const CLOSING: [char; 4] = [')', ']', '}', '）'];
const SEPARATORS: [char; 10] = [' ', '\n', ',', ':', '：', ';', '/', '@', '-', '–'];
const COMPARISONS: [char; 7] = ['<', '>', '≤', '≥', '≠', '＜', '＞'];
const CHANCE_WORDS: &str = "pr prob proba probability chance likelihood weight wahrscheinlichkeit probabilité \
    probabilidad probabilidade probabilità kans вероятность шанс 概率 確率 확률";
/// A number straight after one of these is a threshold, an amount or a time.
const THRESHOLD_WORDS: &str = "below above under over than least most exceeds exceed exceeded reaches reach reached \
    hits is are equals at to by of within until after every between and beyond past lt gt le ge eq unter über als \
    sous bajo ниже выше меньше больше 低于 高于 小于 大于 超过";
/// A number straight before one of these is a threshold, a length or a time.
const UNIT_WORDS: &str = "or off s ms sec secs second seconds min mins minute minutes h hour hours day days m cm km meter \
    meters metre metres px x kg units tiles 秒 以下 以上 未満";
const CONDITION_WORDS: &str = "if when while unless until once";
/// Beside one of these, a number is more often a level than a chance.
const LEVEL_WORDS: &str = "health hp life stamina energy mana mp battery charged fuel ammo shield armor armour hunger \
    thirst morale progress level score damage dmg speed distance volume cpu memory loaded usage humidity temperature \
    threshold discount complete completed remaining full capacity confidence accuracy coverage";
/// Beside another word, as in `signal low (15%)`, these make a percentage more often a level than a chance.
const DEGREE_WORDS: &str = "low high empty depleted drops falls rises";
/// The same as a level, unless it is a percentage.
const AMOUNT_WORDS: &str = "timer timeout time delay wait cooldown duration range cost price reward heal charge load \
    version step retry retries count";

/// How sure the label alone makes it that its number is a weight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// `0.3`, `p = 0.3`, `wave (30%)`.
    Stated,
    /// `wave 30%`, `wave: 0.3`.
    Likely,
    /// `wave 0.3`, which is a chance if another sibling has one.
    Possible,
    /// `3`, `weight 3`, which is a weight if every sibling has one.
    Ratio,
    /// `wave (3)`, which is the same unless the diagram's numbers are codes.
    RatioOrCode,
    /// `battery 30%`, `wave(0.3)`, which is a chance only if the siblings' numbers make 1.
    Doubtful,
}

pub struct LabelNumber {
    /// The label without it.
    pub name: String,
    pub value: f64,
    pub certainty: Certainty,
    /// Whether it is written with digits alone.
    pub is_whole: bool,
    /// Whether brackets or a colon part it from the words.
    pub is_set_apart: bool,
}

/// The whole label if it is a number, or else the last number in it that is not plainly something else.
pub fn number_in(label: &str) -> Option<LabelNumber> {
    if let Some(value) = number::parse(label).filter(|_| !label.trim_start().starts_with('+')) {
        let is_whole = is_digits(label.trim());
        let certainty = if value > 1.0 || is_whole && value > 0.0 { Certainty::Ratio } else { Certainty::Stated };
        return Some(LabelNumber { name: String::new(), value, certainty, is_whole, is_set_apart: true });
    }
    let mut found = numbers(label).into_iter().rev().take(MAX_NUMBERS).filter_map(|range| judge(label, range));
    // That is how an export ends, whatever the name before it holds.
    if label.ends_with("%)") { found.next() } else { found.min_by_key(|it| it.certainty != Certainty::Stated) }
}

/// Whether its chance is an interval: `[0.8,0.9]`, `push:[0.8,0.9]`.
pub fn has_interval(label: &str) -> bool {
    let (lead, last) = label.split_at(label.rfind('[').unwrap_or(0));
    let lead = lead.trim_end();
    (lead.is_empty() || lead.ends_with(':') || before_chance_word(lead).is_some()) && number::is_interval(last.trim())
}

/// Whether it ends like `wave 3` or `wave: 3`, which is never taken as a weight but may be meant as one.
pub fn ends_with_whole_number(label: &str) -> bool {
    let last = label.trim_end().rsplit([' ', '\n', ':']).next();
    last.is_some_and(is_digits) && !is_like_a_condition(label)
}

pub fn is_like_a_condition(name: &str) -> bool {
    let is_threshold = |range: &Range<usize>| is_among(last_word(name[..range.start].trim_end()), THRESHOLD_WORDS);
    name.contains(COMPARISONS)
        || name.contains(['=', '['])
        || name.starts_with("if ")
        || name.starts_with("when ")
        || name.contains('%') && numbers(name).iter().take(MAX_NUMBERS).any(is_threshold)
}

/// Each run of digits, with its point, exponent and percent sign.
fn numbers(label: &str) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), 0);
    let past = |at: usize, is_part: fn(char) -> bool| label.len() - label[at..].trim_start_matches(is_part).len();
    while let Some(mut start) = label[end..].find(|c: char| c.is_ascii_digit()).map(|at| end + at) {
        let run = &label[start..past(start, |c| c.is_ascii_digit() || ".,/".contains(c))];
        end = start + run.trim_end_matches(['.', ',', '/']).len();
        if label[..start].strip_suffix('.').is_some_and(|lead| !lead.ends_with(char::is_alphanumeric)) {
            start -= 1;
        }
        let exponent = label[end..].strip_prefix(['e', 'E']).map(|rest| rest.strip_prefix(['-', '+']).unwrap_or(rest));
        if let Some(digits) = exponent.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
            end = past(label.len() - digits.len(), |c| c.is_ascii_digit());
        }
        if let Some(whole) = number::SHARE_WORDS.iter().find_map(|word| label[end..].strip_prefix(word)) {
            let share = &label[start..past(label.len() - whole.len(), |c| c.is_ascii_digit() || ".,".contains(c))];
            let share = share.trim_end_matches(['.', ',']);
            end = number::parse(share).map_or(end, |_| start + share.len());
        }
        if let Some(rest) = label[end..].trim_start_matches([' ', '\u{a0}', '\u{202f}']).strip_prefix(['%', '％']) {
            end = label.len() - rest.len();
        }
        if number::parse(&label[start..end]).is_none() {
            // The last of a list, as in `1,0.5`.
            start += label[start..end].rfind([',', '/']).map_or(0, |at| at + 1);
        }
        found.push(start..end);
    }
    found
}

fn judge(label: &str, range: Range<usize>) -> Option<LabelNumber> {
    let (before, digits, after) = (&label[..range.start], &label[range.clone()], &label[range.end..]);
    let (lead, tail) = (before.trim_end(), after.trim_start());
    let (value, is_whole, is_percent) = (number::parse(digits)?, is_digits(digits), digits.ends_with(['%', '％']));
    let found = |certainty, is_set_apart, before: &str, after: &str| {
        Some(LabelNumber { name: joined(before, after), value, certainty, is_whole, is_set_apart })
    };
    let has_quantity = |clause: &str| {
        let words = || clause.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).take(64);
        let has = |list| words().any(|word| is_among(word, list));
        has(LEVEL_WORDS) || if is_percent { has(DEGREE_WORDS) && words().count() > 1 } else { has(AMOUNT_WORDS) }
    };

    if let Some(outside) = lead.strip_suffix(OPENING).filter(|_| tail.starts_with(CLOSING)) {
        let is_call = outside.ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let outside = outside.trim_end();
        let is_threshold = outside.ends_with(COMPARISONS) || is_among(last_word(outside), THRESHOLD_WORDS);
        let subject = if is_percent { outside } else { last_word(outside) };
        let is_in_doubt = has_quantity(subject) || is_threshold || is_call && !is_percent;
        let certainty = match (is_whole || value > 1.0, is_in_doubt) {
            (true, true) => return None,
            (true, false) if is_whole => Certainty::RatioOrCode,
            (true, false) => Certainty::Ratio,
            (false, true) => Certainty::Doubtful,
            (false, false) if is_call || is_percent && value == 1.0 => Certainty::Likely,
            (false, false) => Certainty::Stated,
        };
        return found(certainty, !is_call, before, after);
    }
    let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        || after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    if is_in_word && !is_percent || is_operand(before, after) {
        return None;
    }
    let stated = if value > 1.0 || is_whole { Certainty::Ratio } else { Certainty::Stated };
    if let Some(before) = before_chance_word(lead) {
        return found(stated, true, before, after);
    }
    if let Some(after) = after_chance_word(tail) {
        return found(stated, true, before, after);
    }
    let follows_colon = lead.ends_with([':', '：']);
    if value > 1.0
        || is_whole && !(follows_colon && value == 1.0)
        || is_among(last_word(lead), THRESHOLD_WORDS)
        || is_among(leading_word(tail), UNIT_WORDS)
    {
        return None;
    }
    let breaks = [',', ';', '\n', '[', ']', '(', ')'];
    let clause = before.rsplit(breaks).next().unwrap_or(before);
    let is_quantity = has_quantity(clause) || after.split(breaks).take(1).any(has_quantity);
    let is_in_condition =
        before.rfind('[') > before.rfind(']') || clause.split(' ').take(64).any(|it| is_among(it, CONDITION_WORDS));
    let certainty = if is_whole || is_quantity || is_in_condition || lead.ends_with('=') {
        Certainty::Doubtful
    } else if is_percent || follows_colon {
        Certainty::Likely
    } else {
        Certainty::Possible
    };
    found(certainty, follows_colon, lead.trim_end_matches(['=', '~', '≈']), after)
}

/// Whether the number between these is part of a comparison, a sum, a range or a price.
fn is_operand(before: &str, after: &str) -> bool {
    let (lead, tail) = (before.trim_end(), after.trim_start());
    let is_numeric = |c: char| c.is_ascii_digit() || c == '%';
    let is_compared = lead.ends_with(COMPARISONS) && !lead.ends_with("->") && !lead.ends_with("=>")
        || lead.strip_suffix('=').is_some_and(|lead| lead.ends_with(['<', '>', '=', '!', '+', '-', '*', ':']));
    let has_sign = before.strip_suffix(['-', '−']).is_some_and(|lead| !lead.ends_with(char::is_alphabetic));
    let dashes = ['-', '−', '–', '~'];
    is_compared
        || has_sign
        || lead.ends_with(['+', '*', '×', '^', '±', '$', '€', '£', '#'])
        || lead.strip_suffix(dashes).is_some_and(|lead| lead.trim_end().ends_with(is_numeric))
        || tail.starts_with(COMPARISONS)
        || tail.starts_with(['+', '*', '×', '^', '=']) && !tail.starts_with("=>")
        || tail.strip_prefix(dashes).is_some_and(|tail| tail.trim_start().starts_with(is_numeric))
}

/// What comes before a closing `p =`, `P(rain) =`, `probability:` or `with chance of`.
fn before_chance_word(lead: &str) -> Option<&str> {
    let bare = lead.trim_end_matches(['=', ':', '：', '≈', '~', ' ']);
    let has_sign = bare.len() < lead.len();
    let bare = bare.strip_suffix(" of").unwrap_or(bare);
    let call = bare.strip_suffix(')').and_then(|call| call.rsplit_once('(')).filter(|_| has_sign);
    let bare = call.map_or(bare, |(function, _)| function).trim_end_matches('.');
    let word = &bare[bare.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..];
    let stem = word.split(|c: char| c == '_' || c.is_numeric()).next().unwrap_or(word);
    // `P1: 0.5` is as likely to be about a player.
    let is_symbol = stem.eq_ignore_ascii_case("p") && (lead.ends_with('=') || has_sign && word == stem);
    let before = &bare[..bare.len() - word.len()];
    (is_symbol || is_among(word, CHANCE_WORDS)).then(|| before.strip_suffix("with ").unwrap_or(before))
}

/// What follows an opening `chance`, `chance to` or `of the time`.
fn after_chance_word(tail: &str) -> Option<&str> {
    let word = leading_word(tail);
    let rest = is_among(word, CHANCE_WORDS).then(|| &tail[word.len()..]).or(tail.strip_prefix("of the time"))?;
    Some(rest.strip_prefix(" to ").or(rest.strip_prefix(" of ")).unwrap_or(rest))
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}

fn leading_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(char::is_alphabetic).len()]
}

/// The words around a number, without the brackets and punctuation that held it.
fn joined(before: &str, after: &str) -> String {
    let (lead, tail) = (before.trim_end(), after.trim_start());
    let words = match (lead.strip_suffix(OPENING), tail.strip_prefix(CLOSING)) {
        (Some(lead), Some(tail)) => format!("{lead} {tail}"),
        (Some(_), None) => format!("{lead}{}", tail.trim_start_matches(SEPARATORS)),
        (None, Some(_)) => format!("{}{tail}", lead.trim_end_matches(SEPARATORS)),
        (None, None) => format!("{} {tail}", lead.trim_end_matches(SEPARATORS)),
    };
    single_spaced(&words).trim_matches(SEPARATORS).to_owned()
}
