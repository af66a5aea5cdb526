//! The numbers of a table's rows, before they have a scale.

use std::ops::Range;

use super::inference::{Sample, Spread};
use super::types::{Columns, Skipped, TRAIT_NAMES};

/// A row for each person and a column for each score or item, trait by trait. NaN is no value.
pub(super) struct ValueGrid {
    /// Each trait's columns.
    pub traits: [Range<usize>; 5],
    pub values: Vec<f64>,
    /// Each row's line and name.
    pub people: Vec<(usize, String)>,
}

impl ValueGrid {
    pub fn new(columns: &Columns) -> Self {
        let mut end = 0;
        let traits = columns.traits.each_ref().map(|columns| {
            end += columns.len();
            end - columns.len()..end
        });
        Self { traits, values: Vec::new(), people: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.traits[4].end
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.width())
    }

    pub fn sample(&self) -> Sample<impl Iterator<Item = f64> + Clone> {
        let values = present(&self.values);
        let of_trait = |columns: Range<usize>| Spread::of(self.rows().flat_map(|row| present(&row[columns.clone()])));
        let traits = self.traits.clone().map(of_trait);
        let all = traits.into_iter().fold(Spread::EMPTY, Spread::joined);
        let zero_rows = self.rows().filter(|row| row.iter().all(|&value| value == 0.0)).count();
        Sample { values, all, traits, people: self.people.len(), zero_rows }
    }

    pub fn has_complete_row(&self) -> bool {
        self.rows().any(|row| self.lack(row).is_none())
    }

    /// Removes whoever lacks a score, or answered under a third of a trait's items.
    pub fn skip_incomplete(&mut self, skipped: &mut Vec<Skipped>) {
        let (width, mut kept) = (self.width(), 0);
        for index in 0..self.people.len() {
            let place = index * width..(index + 1) * width;
            if let Some(why) = self.lack(&self.values[place.clone()]) {
                skipped.push(Skipped { line: self.people[index].0, why });
                continue;
            }
            self.values.copy_within(place, kept * width);
            self.people.swap(index, kept);
            kept += 1;
        }
        self.values.truncate(kept * width);
        self.people.truncate(kept);
    }

    fn lack(&self, row: &[f64]) -> Option<String> {
        let is_short = |columns: &Range<usize>| present(&row[columns.clone()]).count() * 3 < columns.len();
        let lacking: Vec<_> =
            TRAIT_NAMES.into_iter().zip(&self.traits).filter(|it| is_short(it.1)).map(|it| it.0).collect();
        (!lacking.is_empty()).then(|| match (lacking.join(", "), row.len()) {
            (lacking, 5) => format!("no value for {lacking}"),
            (lacking, items) => format!("answered {} of {items} items, too few for {lacking}", present(row).count()),
        })
    }
}

fn present(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.iter().copied().filter(|value| !value.is_nan())
}
