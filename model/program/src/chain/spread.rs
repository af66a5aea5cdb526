use mien_base::ids::{Id, StateId};

/// Marks which of `count` states are reachable from `seeds`, including the seeds themselves.
pub fn spread(
    count: usize,
    links: impl Iterator<Item = (StateId, StateId)>,
    seeds: impl IntoIterator<Item = StateId>,
) -> Vec<bool> {
    let mut links: Vec<_> = links.collect();
    links.sort_unstable();
    let mut reached = vec![false; count];
    let mut pending: Vec<_> = seeds.into_iter().collect();
    while let Some(state) = pending.pop() {
        if !std::mem::replace(&mut reached[state.index()], true) {
            let onward = &links[links.partition_point(|&(from, _)| from < state)..];
            pending.extend(onward.iter().take_while(|&&(from, _)| from == state).map(|&(_, to)| to));
        }
    }
    reached
}
