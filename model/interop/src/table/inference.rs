//! What the values alone say about their scale.

use super::scale::Scale;

/// The ranges in common use: ratings, means, sums of items and percentages.
#[rustfmt::skip]
const KNOWN_RANGES: &[(i16, i16)] = &[
    (0, 1), (0, 3), (1, 3), (0, 4), (1, 4), (1, 5), (0, 5), (1, 6), (0, 6), (1, 7), (0, 7), (1, 8), (0, 8), (1, 9),
    (0, 9), (1, 10), (0, 10), (2, 10), (2, 14), (3, 15), (3, 21), (0, 16), (4, 20), (0, 20), (4, 28), (5, 25), (5, 30),
    (6, 30), (5, 35), (8, 40), (0, 40), (9, 45), (0, 48), (10, 50), (0, 50), (12, 60), (10, 70), (0, 100), (20, 100),
    (24, 120), (0, 120), (0, 192), (48, 240), (60, 300),
    (-1, 1), (-2, 2), (-3, 3), (-4, 4), (-5, 5), (-10, 10), (-50, 50), (-100, 100),
];
/// The tops of the scales that a stray value most often sticks out of.
const COMMON_TOPS: [f64; 6] = [1.0, 5.0, 7.0, 10.0, 50.0, 100.0];
/// This many people come near both ends of their scale.
const MANY_PEOPLE: usize = 30;
/// With fewer people, one trait's values may lie anywhere on the scale.
const SEVERAL_PEOPLE: usize = 5;
/// With fewer people, percentages can lie close together by chance.
const GROUP_OF_PEOPLE: usize = 8;
const MAX_CANDIDATES: usize = 4;

pub(super) fn known_ranges() -> impl Iterator<Item = Scale> {
    KNOWN_RANGES.iter().map(|&(low, high)| Scale::Range(low.into(), high.into()))
}

/// The count, ends and moments of some values.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub count: usize,
    pub min: f64,
    pub max: f64,
    sum: f64,
    squares: f64,
    is_whole: bool,
}

impl Spread {
    pub const EMPTY: Self =
        Self { count: 0, min: f64::INFINITY, max: f64::NEG_INFINITY, sum: 0.0, squares: 0.0, is_whole: true };

    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        values.fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, value: f64) -> Self {
        let is_whole = value.fract() == 0.0;
        self.joined(Self { count: 1, min: value, max: value, sum: value, squares: value * value, is_whole })
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
            is_whole: self.is_whole && other.is_whole,
        }
    }

    pub fn mean(self) -> f64 {
        self.sum / self.count as f64
    }

    /// The standard deviation of a sample, and of a population.
    pub fn deviations(self) -> [f64; 2] {
        let scatter = (self.squares - self.sum * self.mean()).max(0.0);
        [1.0, 0.0].map(|lost| (scatter / (self.count as f64 - lost)).sqrt())
    }

    pub fn fits(self, scale: Scale) -> bool {
        scale.holds(self.min) && scale.holds(self.max)
    }
}

/// The values of a table, with no NaN among them.
pub(super) struct Sample<Values> {
    pub values: Values,
    pub all: Spread,
    pub traits: [Spread; 5],
    pub people: usize,
    /// How many rows hold nothing but 0.
    pub zero_rows: usize,
}

impl<Values: Iterator<Item = f64> + Clone> Sample<Values> {
    pub fn those(&self, is_wanted: impl Fn(f64) -> bool) -> Spread {
        Spread::of(self.values.clone().filter(|&value| is_wanted(value)))
    }

    fn within(&self, low: f64, high: f64) -> Spread {
        if low <= self.all.min && self.all.max <= high { self.all } else { self.those(|it| (low..=high).contains(&it)) }
    }

    /// Where some values look like slips, or like codes for no answer: a range that holds all the others.
    pub fn without_strays(&self) -> Option<Scale> {
        let top = COMMON_TOPS.into_iter().find(|&top| self.strays_above(top));
        let floor = [-6.5, 0.0].into_iter().find(|&floor| self.strays_below(floor));
        let (low, high) = (floor.unwrap_or(self.all.min), top.unwrap_or(self.all.max));
        let rest = self.within(low, high);
        let low = if rest.min < 1.0 && (self.is_zero_stray(rest) || self.strays_below_one(rest)) { 1.0 } else { low };
        let rest = self.within(low, high);
        (rest.count > 0 && rest.count < self.all.count).then_some(Scale::Range(rest.min, rest.max))
    }

    /// The one scale that the values reasonably leave.
    pub fn only_scale(&self) -> Option<Scale> {
        let Spread { min, max, is_whole, .. } = self.all;
        if min < 0.0 && !is_whole && self.is_standard() {
            return Some(Scale::Z);
        }
        let is_many = self.people >= MANY_PEOPLE;
        let holding = || known_ranges().filter(|&scale| self.all.fits(scale));
        let reaches = |scale: &Scale, bottom_gap: f64, top_gap: f64| {
            let [low, high] = scale.ends();
            (high - max) / (high - low) <= top_gap && (min - low) / (high - low) <= bottom_gap
        };
        let common = if self.all.fits(Scale::UNIT) {
            (min < 1.0 && max > 0.3).then_some(Scale::UNIT)
        } else if self.all.fits(Scale::FIVE_POINT) {
            (max > 4.0 && min <= 3.0).then_some(Scale::FIVE_POINT)
        } else if self.all.fits(Scale::SEVEN_POINT) {
            (max > 6.0 && min <= 4.0).then_some(Scale::SEVEN_POINT)
        } else {
            let is_wide = max >= 75.0 && min <= 50.0 || max > 60.0 && min < 10.0;
            (self.all.fits(Scale::PERCENT) && is_wide && !self.may_be_sums() && !self.may_be_t())
                .then_some(Scale::PERCENT)
        };
        // A rarer scale has to be reached at both ends, or all but reached by many people.
        let spanned = || holding().find(|scale| reaches(scale, 1e-9, 1e-9));
        let nearly_spanned = || {
            let mut near = holding().filter(|scale| is_many && min >= 0.0 && reaches(scale, 0.15, 0.02));
            near.next().filter(|_| near.next().is_none())
        };
        let is_narrow_rating = |scale: &Scale| min >= 1.0 && scale.ends()[1] < 5.0;
        let rare = || spanned().or_else(nearly_spanned).filter(|scale| !is_narrow_rating(scale));
        // One 8 or 9 at the top is as likely on 1-10.
        let is_thin =
            |scale: &Scale| [8.0, 9.0].contains(&scale.ends()[1]) && self.those(|value| value == max).count < 2;
        let rare = || rare().filter(|scale| if is_many { !self.may_fall_short(*scale) } else { !is_thin(scale) });
        common.or_else(rare).filter(|&scale| self.suits_every_trait(scale))
    }

    /// The likeliest scales that hold every value.
    pub fn candidates(&self) -> Vec<Scale> {
        let width = |scale: &Scale| scale.ends()[1] - scale.ends()[0];
        let suits_sign = |scale: &Scale| (scale.ends()[0] < 0.0) == (self.all.min < 0.0);
        let mut ranges: Vec<_> = known_ranges().filter(|scale| self.all.fits(*scale) && suits_sign(scale)).collect();
        ranges.sort_by(|a, b| width(a).total_cmp(&width(b)));
        let usual = ranges.iter().copied().find(|scale| Scale::USUAL.contains(scale));
        ranges.truncate(MAX_CANDIDATES - 1);
        ranges.extend(usual.filter(|usual| !ranges.contains(usual)));
        let z = (self.all.min < 0.0 && !self.all.is_whole && self.all.fits(Scale::Z)).then_some(Scale::Z);
        z.into_iter().chain(self.may_be_t().then_some(Scale::T)).chain(ranges).collect()
    }

    fn is_rare(&self, count: usize) -> bool {
        count <= (self.all.count / 50).max(1)
    }

    fn strays_above(&self, top: f64) -> bool {
        let limit = top * (1.0 + 1e-9);
        if self.all.max <= limit {
            return false;
        }
        let rest = self.within(f64::MIN, limit);
        if rest.count * 3 < self.all.count * 2 || rest.max <= top / 2.0 {
            return false;
        }
        let above = self.those(|value| value > limit);
        let are_codes = above.min >= top + 2.0 && self.values.clone().all(|value| value <= limit || is_code(value));
        // On a long scale the next few whole numbers are only the tail of the rest.
        let stand_apart = above.min - rest.max >= if above.is_whole { top / 10.0 } else { top / 5.0 };
        are_codes || above.min > 2.0 * top || self.is_rare(above.count) && stand_apart
    }

    fn strays_below(&self, floor: f64) -> bool {
        let is_centred = self.all.min == -self.all.max && self.all.is_whole;
        let is_stray = |value: f64| value == -1.0 || is_code(value);
        self.all.min < floor && !is_centred && self.values.clone().all(|value| value >= floor || is_stray(value))
    }

    /// Whether all but a very few values are on 1-5, 1-6 or 1-7.
    fn strays_below_one(&self, rest: Spread) -> bool {
        let below = self.those(|value| (0.0..1.0).contains(&value)).count;
        let few = if rest.max > 5.0 && rest.max <= 6.0 { 1 } else { (rest.count / 100).max(1) };
        rest.min >= 0.0 && rest.max > 4.0 && rest.max <= 7.0 && (1..=few).contains(&below)
    }

    /// Whether 0 could as well be the code for no answer on a scale that begins higher.
    fn is_zero_stray(&self, rest: Spread) -> bool {
        let others = self.those(|value| value > 0.0 && value <= rest.max);
        let is_common_answer = others.is_whole && !self.is_rare(rest.count - others.count.min(rest.count));
        rest.min == 0.0
            && others.min >= 1.0
            && match rest.max {
                ..=4.0 => false,
                top if top > 5.0 && top <= 6.0 => !is_common_answer,
                ..=7.0 => true,
                top if top <= 10.0 || top > 60.0 && top <= 100.0 => self.are_zeros_blanks(),
                top => others.min >= top / 6.0,
            }
    }

    /// Whether a few of many people have 0 throughout, while nobody else has one and nobody need be their opposite.
    fn are_zeros_blanks(&self) -> bool {
        let zeros = self.those(|value| value == 0.0).count;
        self.people >= MANY_PEOPLE
            && zeros == self.zero_rows * self.traits.len()
            && self.zero_rows * 10 <= self.people
            && !self.traits.iter().all(|spread| COMMON_TOPS.contains(&spread.max))
    }

    /// Sums of twenty items run from 20 to 100. They lie closer together than percentages, and are not round figures.
    fn may_be_sums(&self) -> bool {
        let is_bunched = self.people >= GROUP_OF_PEOPLE && self.all.deviations()[1] < 17.0;
        let are_round = || self.those(|value| value % 5.0 == 0.0).count * 2 > self.all.count;
        self.all.is_whole && self.all.min >= 20.0 && (self.people >= MANY_PEOPLE || is_bunched && !are_round())
    }

    /// Whether sums that end at this scale's top could be short of a higher one. At a true top, several pile up.
    fn may_fall_short(&self, scale: Scale) -> bool {
        let top = scale.ends()[1];
        let is_rival = |other: Scale| {
            let [low, high] = other.ends();
            let [bottom_gap, top_gap] = [self.all.min - low, high - top].map(|gap| gap / (high - low));
            self.all.fits(other) && bottom_gap <= 0.35 && (0.05..=0.15).contains(&top_gap)
        };
        top > 10.0 && known_ranges().any(is_rival) && self.those(|value| value == top).count < 3
    }

    /// Whether every trait has a mean of 0 and a deviation of 1, as nearly as so many people would.
    fn is_standard(&self) -> bool {
        let error = 3.0 / (self.people as f64).sqrt();
        let is_near = |spread: &Spread| {
            spread.mean().abs() < error.clamp(0.15, 0.5)
                && (spread.deviations()[0] - 1.0).abs() < error.clamp(0.2, 0.35)
        };
        self.people >= SEVERAL_PEOPLE && self.all.fits(Scale::Z) && self.traits.iter().all(is_near)
    }

    fn may_be_t(&self) -> bool {
        self.all.fits(Scale::T) && (self.all.mean() - 50.0).abs() <= 8.0 && self.all.deviations()[1] < 15.0
    }

    /// Sums of unequal numbers of items, or a column of means among percentages, share no scale.
    fn suits_every_trait(&self, scale: Scale) -> bool {
        let [low, high] = scale.ends();
        let is_sum = high > 10.0 && low >= 0.0 && scale != Scale::PERCENT;
        let least_top = low + (high - low) * if is_sum { 0.75 } else { 0.1 };
        let is_rating = low == 1.0 || high <= 1.0;
        self.people < SEVERAL_PEOPLE || is_rating || self.traits.iter().all(|spread| spread.max > least_top)
    }
}

/// The customary codes for no answer: 9, 99, 999, 98, 77, -7 and the like.
pub(super) fn is_code(value: f64) -> bool {
    let digits = value.abs().to_string();
    let lead = &digits[..digits.len() - 1];
    let is_run = ['6', '7', '8', '9'].into_iter().any(|digit| digits.chars().all(|each| each == digit));
    let is_near_nines = lead.bytes().all(|digit| digit == b'9') && digits.ends_with(['7', '8', '9']);
    is_near_nines || is_run && !lead.is_empty()
}
