//! Topological sorting.

use mien_base::ids::Id;
use mien_base::limits;

use super::Assets;
use crate::files::project::Document;

/// A topological order of items numbered from 0, and the cycles that were broken to find it.
pub(super) struct DependencyOrder {
    pub sequence: Vec<usize>,
    /// In each cycle, every item depends on the next, and the last on the first. Only the first few cycles are kept.
    pub circles: Vec<Vec<usize>>,
}

const MAX_CIRCLES: usize = 20;

/// `needs` lists what each item depends on. The search is iterative, so a long chain cannot overflow the stack.
pub(super) fn dependency_order(needs: &[Vec<usize>]) -> DependencyOrder {
    let mut order = DependencyOrder { sequence: Vec::with_capacity(needs.len()), circles: Vec::new() };
    let (mut is_seen, mut depth_on_path) = (vec![false; needs.len()], vec![None; needs.len()]);
    for root in 0..needs.len() {
        if std::mem::replace(&mut is_seen[root], true) {
            continue;
        }
        let mut path = vec![(root, needs[root].iter())];
        depth_on_path[root] = Some(0);
        while let Some((thing, unvisited)) = path.last_mut() {
            match unvisited.next().map(|&need| (need, depth_on_path[need])) {
                Some((_, Some(depth))) if order.circles.len() < MAX_CIRCLES => {
                    order.circles.push(path[depth..].iter().map(|(thing, _)| *thing).collect());
                }
                Some((need, _)) if !std::mem::replace(&mut is_seen[need], true) => {
                    depth_on_path[need] = Some(path.len());
                    path.push((need, needs[need].iter()));
                }
                Some(_) => {}
                None => {
                    depth_on_path[*thing] = None;
                    order.sequence.push(*thing);
                    path.pop();
                }
            }
        }
    }
    order
}

/// Orders assets after those that they are built from. The flag is true for an asset that is in a cycle, is nested too
/// deep, or builds on such an asset.
pub(super) fn parts_first<I: Id>(assets: &Assets<'_, I>) -> Vec<(I, bool)> {
    let parts =
        |document: &&Document| document.parts().into_iter().filter_map(|name| assets.id(name)).map(Id::index).collect();
    let needs: Vec<Vec<usize>> = assets.values().map(parts).collect();
    let order = dependency_order(&needs);
    let mut depths = vec![usize::MAX; needs.len()];
    for &thing in &order.sequence {
        depths[thing] = needs[thing].iter().map(|&need| depths[need]).max().unwrap_or(0).saturating_add(1);
    }
    order.sequence.into_iter().map(|thing| (I::new(thing), depths[thing] > limits::NESTING)).collect()
}
