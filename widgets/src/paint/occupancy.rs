//! Which parts of a plane are taken, for placing labels.

use std::collections::HashMap;

use egui::Rect;

const CELL_SIDE: f32 = 160.0;

/// Small rectangles, indexed by the cells of a grid.
#[derive(Default)]
pub struct Occupancy {
    cells: HashMap<(i32, i32), Vec<Rect>>,
}

impl Occupancy {
    pub fn insert(&mut self, rect: Rect) {
        for cell in cells_under(rect) {
            self.cells.entry(cell).or_default().push(rect);
        }
    }

    /// Zero if `rect` is free, and otherwise larger the more of it is taken.
    pub(crate) fn overlap(&self, rect: Rect) -> f32 {
        let nearby = cells_under(rect).filter_map(|cell| self.cells.get(&cell)).flatten();
        nearby.map(|taken| taken.intersect(rect)).filter(Rect::is_positive).map(|shared| shared.area()).sum()
    }

    /// Takes the first of the candidates that is free.
    pub fn claim(&mut self, candidates: impl IntoIterator<Item = Rect>) -> Option<Rect> {
        let free = candidates.into_iter().find(|&rect| self.overlap(rect) <= 0.0)?;
        self.insert(free);
        Some(free)
    }
}

fn cells_under(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    let span = |min: f32, max: f32| {
        let first = (min / CELL_SIDE).floor() as i32;
        first..=((max / CELL_SIDE).floor() as i32).min(first.saturating_add(8))
    };
    span(rect.min.x, rect.max.x).flat_map(move |x| span(rect.min.y, rect.max.y).map(move |y| (x, y)))
}
