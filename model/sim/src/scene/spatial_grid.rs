use glam::{DVec2, USizeVec2, UVec2};

const CELL_M: f64 = 12.5;
const MAX_CELLS: f64 = 250_000.0;

/// The low and high corners of an upright box.
pub(crate) type Bounds = (DVec2, DVec2);

/// Things sorted into the cells of a grid, to find those near a point without looking at the rest.
#[derive(Clone, Debug)]
pub(crate) struct SpatialGrid<T> {
    cells_per_m: f64,
    size: UVec2,
    /// Where each cell's items begin, row by row, and then their end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> SpatialGrid<T> {
    pub fn new(ground_m: DVec2) -> Self {
        Self::with_cells(ground_m, CELL_M)
    }

    /// On a small ground the cells are smaller than usual, so that there are about so many.
    pub fn with_at_least(ground_m: DVec2, cells: f64) -> Self {
        Self::with_cells(ground_m, CELL_M.min(ground_m.max_element() / cells.sqrt()))
    }

    /// On a vast ground the cells are larger.
    pub fn with_cells(ground_m: DVec2, cell_m: f64) -> Self {
        let cells_per_m = cell_m.max((ground_m.element_product() / MAX_CELLS).sqrt()).recip();
        let size = (ground_m * cells_per_m).ceil().as_uvec2().max(UVec2::ONE);
        Self { cells_per_m, size, starts: vec![0; size.element_product() as usize + 1], items: Vec::new() }
    }

    #[inline]
    fn cell(&self, point: DVec2) -> USizeVec2 {
        (point * self.cells_per_m).as_uvec2().min(self.size - 1).as_usizevec2()
    }

    /// The cells of each row that a box touches, as a range of indexes.
    fn rows(&self, (low, high): Bounds) -> impl Iterator<Item = std::ops::Range<usize>> + use<T> {
        let (low, high, width) = (self.cell(low), self.cell(high), self.size.x as usize);
        (low.y..high.y + 1).map(move |row| row * width + low.x..row * width + high.x + 1)
    }

    /// Replaces the contents. An item goes into every cell that its box touches.
    pub fn fill(&mut self, items: impl Iterator<Item = (Bounds, T)>) {
        let placed: Vec<_> =
            items.flat_map(|(bounds, item)| self.rows(bounds).flatten().map(move |cell| (cell, item))).collect();
        self.starts.fill(0);
        placed.iter().for_each(|&(cell, _)| self.starts[cell] += 1);
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        self.items.clear();
        self.items.extend(placed.iter().map(|&(_, item)| item));
        for (cell, item) in placed.into_iter().rev() {
            self.starts[cell] -= 1;
            self.items[self.starts[cell] as usize] = item;
        }
    }

    /// The items of the cell that a point is in.
    #[inline]
    pub fn at(&self, point: DVec2) -> &[T] {
        let cell = self.cell(point);
        let index = cell.y * self.size.x as usize + cell.x;
        &self.items[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// Everything within `reach_m` of a point, and some beyond. A large item may come more than once.
    pub fn near(&self, point: DVec2, reach_m: f64) -> impl Iterator<Item = &T> {
        self.rows_within((point - reach_m, point + reach_m)).flatten()
    }

    /// The items of the cells that a box touches, a row of cells at a time.
    pub fn rows_within(&self, bounds: Bounds) -> impl Iterator<Item = &[T]> {
        self.rows(bounds).map(|cells| &self.items[self.starts[cells.start] as usize..self.starts[cells.end] as usize])
    }
}
