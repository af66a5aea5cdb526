//! Turns ordered layers into coordinates that roughly fill a screen.

use super::{COLUMN_GAP, NODE_HEIGHT, ROW_PITCH, snap};

/// The width that a drawing should have for each unit of its height.
const ASPECT: f64 = 1.6;
/// Nothing narrower or shorter than these is wrapped.
const UNWRAPPED_WIDTH: f64 = 2_400.0;
const UNWRAPPED_ROWS: usize = 10;

/// A laid-out part. Its size includes half a gap on every side, and its corner is at the origin.
pub(super) struct Block {
    pub centres: Vec<(usize, [f64; 2])>,
    pub size: [f64; 2],
}

/// Lays out layers as columns. A drawing that is too wide wraps into bands of alternating direction, so that no edge
/// crosses the whole drawing to reach the next band.
pub(super) fn wrap(size: &dyn Fn(usize) -> [f64; 2], layers: &[Vec<Option<usize>>]) -> Block {
    // A column is about twice as wide as a row is high, and the drawing should be wider than high.
    let max_rows = (2 * layers.iter().map(Vec::len).sum::<usize>()).isqrt().max(UNWRAPPED_ROWS);
    let columns: Vec<_> = layers
        .iter()
        .filter(|layer| !layer.is_empty())
        .flat_map(|layer| layer.chunks(layer.len().div_ceil(layer.len().div_ceil(max_rows))))
        .collect();
    let pitch = |node: &Option<usize>| node.map_or(ROW_PITCH, |node| size(node)[1] + ROW_PITCH - NODE_HEIGHT);
    let sizes: Vec<_> = columns
        .iter()
        .map(|column| {
            let widest = column.iter().flatten().map(|&node| size(node)[0]).fold(0.0, f64::max);
            [widest + COLUMN_GAP, column.iter().map(pitch).sum()]
        })
        .collect();

    let bands = screen_shaped_bands(&sizes, 0.0);
    let width = bands.iter().map(|band| band.size[0]).fold(0.0, f64::max);
    let mut centres = Vec::new();
    let mut top = 0.0;
    for (index, band) in bands.iter().enumerate() {
        let mut offset = 0.0;
        for column in band.items.clone() {
            let [column_width, column_height] = sizes[column];
            let along = offset + column_width / 2.0;
            let x = if index % 2 == 0 { along } else { width - along };
            let mut y = top + (band.size[1] - column_height) / 2.0;
            for node in columns[column] {
                centres.extend(node.map(|it| (it, [x, y + pitch(node) / 2.0])));
                y += pitch(node);
            }
            offset += column_width;
        }
        top += band.size[1];
    }
    Block { centres, size: [width, top] }
}

/// Puts the first block on top and the others in rows below it, and gives every node's centre.
pub(super) fn shelve(blocks: &[Block], node_count: usize) -> Vec<[f64; 2]> {
    let mut centres = vec![[0.0; 2]; node_count];
    let Some((first, others)) = blocks.split_first() else { return centres };
    let mut put = |block: &Block, left: f64, top: f64| {
        block.centres.iter().for_each(|&(node, [x, y])| centres[node] = [snap(left + x), snap(top + y)]);
    };
    put(first, 0.0, 0.0);
    let sizes: Vec<_> = others.iter().map(|block| block.size).collect();
    let mut top = first.size[1];
    for band in screen_shaped_bands(&sizes, first.size[0]) {
        let mut left = 0.0;
        for block in &others[band.items] {
            put(block, left, top);
            left += block.size[0];
        }
        top += band.size[1];
    }
    centres
}

/// Boxes side by side, like the words in a line of text.
struct Band {
    items: std::ops::Range<usize>,
    size: [f64; 2],
}

fn screen_shaped_bands(sizes: &[[f64; 2]], min_width: f64) -> Vec<Band> {
    let mut width = min_width.max(UNWRAPPED_WIDTH);
    loop {
        let bands = bands(sizes, width);
        if bands.len() <= 1 || width >= ASPECT * bands.iter().map(|band| band.size[1]).sum::<f64>() {
            return bands;
        }
        width *= 1.15;
    }
}

fn bands(sizes: &[[f64; 2]], max_width: f64) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for (item, &[width, height]) in sizes.iter().enumerate() {
        match bands.last_mut() {
            Some(band) if band.size[0] + width <= max_width => {
                band.items.end = item + 1;
                band.size = [band.size[0] + width, band.size[1].max(height)];
            }
            _ => bands.push(Band { items: item..item + 1, size: [width, height] }),
        }
    }
    bands
}
