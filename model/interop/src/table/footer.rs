//! Finds statistics at the foot of a table by their values, whatever their labels.

use super::grid::ValueGrid;
use super::inference::Spread;
use super::summary::{MIN_PEOPLE, UNLABELLED};
use super::types::Skipped;

const MAX_FOOTER_ROWS: usize = 8;
/// Statistics are rounded to two decimals.
const ROUNDING: f64 = 0.0051;
/// A named row is a person's if someone could have its values by a greater chance than this.
const MAX_CHANCE: f64 = 5e-4;

/// Removes the last rows, if each is a statistic of those above them all.
pub(super) fn skip(grid: &mut ValueGrid, skipped: &mut Vec<Skipped>) {
    let rows = grid.people.len();
    let mut starts = rows.saturating_sub(MAX_FOOTER_ROWS).max(MIN_PEOPLE)..rows;
    if let Some(start) = starts.find(|&start| (start..rows).all(|row| is_statistic(grid, row, start))) {
        skipped.extend(grid.people.drain(start..).map(|(line, _)| Skipped { line, why: UNLABELLED.to_owned() }));
        grid.values.truncate(start * grid.width());
    }
}

fn is_statistic(grid: &ValueGrid, row: usize, people: usize) -> bool {
    let values = &grid.values[row * grid.width()..][..grid.width()];
    let (mut possible, mut chance) = ([true; 5], 1.0);
    for (index, &value) in values.iter().enumerate() {
        let column = grid.rows().take(people).map(|row| row[index]).filter(|it| !it.is_nan());
        let all = Spread::of(column.clone());
        let below = Spread::of(column.clone().filter(|&it| it < value - ROUNDING));
        let above = Spread::of(column.filter(|&it| it > value + ROUNDING));
        let equal = all.count - below.count - above.count;
        let is_near = |statistic: f64| (statistic - value).abs() < ROUNDING;
        let is_median = below.count.max(above.count) * 2 < all.count
            || below.count == above.count && is_near(below.max.midpoint(above.min));
        let is_deviation = all.deviations().into_iter().any(is_near);
        let matches = [is_median, is_near(all.min), is_near(all.max), is_near(all.mean()), is_deviation];
        possible = std::array::from_fn(|kind| possible[kind] && matches[kind]);
        if value.is_nan() || !possible.contains(&true) {
            return false;
        }
        chance *= equal.max(1) as f64 / all.count as f64;
    }
    let is_unnamed = |(line, name): &(usize, String)| *name == line.to_string();
    let is_only_unnamed = is_unnamed(&grid.people[row]) && !grid.people[..people].iter().any(is_unnamed);
    // A made-up cast often has someone who is in the middle, or at the top, of every trait.
    let is_varied = (0..values.len()).filter(|&at| !values[..at].contains(&values[at])).count() >= 3;
    is_only_unnamed || is_varied && chance < MAX_CHANCE
}
