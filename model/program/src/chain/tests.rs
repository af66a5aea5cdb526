use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::settling::Effort;
use super::system::FlowSystem;
use super::{AbsorbingChain, Chain, dense, iteration};

type Edges = Vec<(u32, u32, f64)>;

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-9 * expected.abs() + 1e-15, "{actual} is not {expected}");
}

fn only(target: u32) -> Vec<bool> {
    (0..=target).map(|state| state == target).collect()
}

/// A ring of `size` states with scattered shortcuts. Each state leaks to the ends `size` and `size + 1`, one to three.
fn leaky_tangle(size: u32, shortcuts: u32, leak: f64) -> Chain {
    let edges = (0..size).flat_map(|state| {
        let scattered = (1..=shortcuts).map(move |salt| (state ^ (salt * 0x5bd1)).wrapping_mul(0x9e37_79b9) >> 7);
        let inner = scattered.chain([state + 1]).map(move |to| (state, to % size, 1.0 / f64::from(shortcuts + 1)));
        inner.chain([(state, size, leak / 4.0), (state, size + 1, leak * 0.75)])
    });
    Chain::new(size as usize + 2, edges)
}

#[test]
fn endings_and_closed_cycles_share_the_runs() {
    let edges = [(0, 0, 0.5), (0, 1, 0.125), (0, 1, 0.25), (0, 2, 0.125), (1, 4, 0.0), (2, 3, 1.0), (3, 2, 1.0)];
    let solution = Chain::new(5, edges).solve(0);
    assert_eq!(solution.visits, [2.0, 0.75, f64::INFINITY, f64::INFINITY, 0.0]);
    assert_eq!(solution.forever, 0.25);
}

#[test]
fn what_names_no_state_or_chance_is_left_out() {
    let chain = Chain::new(2, [(0, 9, 1.0), (9, 0, 1.0), (0, 1, f64::NAN), (0, 1, -1.0)]);
    assert_eq!(chain.solve(0).visits, [1.0, 0.0]);
    assert_eq!(chain.solve(9).visits, [0.0, 0.0]);
    assert_eq!(chain.reach(9, &[], Some(5)).chance, 0.0);
    assert_eq!(chain.reach(0, &only(0), Some(0)).chance, 1.0);
}

#[test]
fn rarely_left_loops_stay_accurate_by_every_method() {
    for (size, shortcuts) in [(2, 0), (300, 2), (4_000, 6)] {
        let solution = leaky_tangle(size, shortcuts, 1e-12).solve(0);
        assert!(solution.converged);
        assert_close(solution.visits[size as usize], 0.25);
        assert_close(solution.visits[..size as usize].iter().sum(), 1e12);
    }
}

/// A walk in a cube from one corner, with each step up an axis `drift` times as likely as one down. It ends in the last
/// state, and only the state before leads there.
fn cube(side: u32, drift: f64) -> Edges {
    let along = move |state: u32, stride: u32| {
        let place = state / stride % side;
        [
            (place > 0).then(|| (state, state - stride, 1.0)),
            (place + 1 < side).then_some((state, state + stride, drift)),
        ]
    };
    let steps = (0..side.pow(3)).flat_map(|state| [1, side, side * side].map(|stride| along(state, stride)));
    steps.flatten().flatten().chain([(side.pow(3) - 1, side.pow(3), 1.0)]).collect()
}

/// The equations of all the states but the last, which is the only way out.
fn flow_system(chain: &Chain) -> FlowSystem {
    let (runs, size) = (AbsorbingChain { chain, targets: &[] }, chain.state_count() - 1);
    let mut system = FlowSystem::new(size);
    system.inflow[0] = 1.0;
    for state in 0..size {
        for edge in runs.edges(state) {
            if edge.to == size {
                system.exit[state] = edge.chance
            } else {
                system.rows[state].push(edge.to, edge.chance)
            }
        }
    }
    system
}

#[test]
fn a_cube_is_proven_by_iterating_and_agrees_with_elimination() {
    for drift in [1.0, 3.0, 0.5] {
        let system = flow_system(&Chain::new(9 * 9 * 9 + 1, cube(9, drift)));
        let (visits, _) = iteration::visits(&system, Effort::Trial(1_000)).expect("a proof");
        visits
            .iter()
            .zip(dense::visits(&system))
            .for_each(|(&iterated, eliminated)| assert_close(iterated, eliminated));
    }
}

#[test]
fn a_larger_cube_needs_no_more_sweeps() {
    for side in [10, 24] {
        let system = flow_system(&Chain::new(side * side * side + 1, cube(side as u32, 1.0)));
        let (visits, _) = iteration::visits(&system, Effort::Trial(500)).expect("a proof");
        // The last corner has four ways on, of which one is out.
        assert_close(visits[visits.len() - 1], 4.0);
    }
}

#[test]
fn a_huge_limit_on_steps_is_exact_for_a_small_chain() {
    let chain = leaky_tangle(5, 1, 1e-12);
    assert_close(chain.reach(0, &only(5), Some(1_000_000_000_000)).chance, -0.25 * libm::expm1(-1.0));
    assert_close(chain.reach(0, &only(5), Some(u64::MAX)).chance, 0.25);
}

#[test]
fn a_long_line_needs_no_deep_stack() {
    let last = 999_999;
    let chain = Chain::new(1_000_000, (0..last).map(|state| (state, state + 1, 1.0)));
    assert_eq!(chain.reach(0, &only(last), None).chance, 1.0);
    assert_eq!(chain.reach(0, &only(last), Some(u64::from(last) - 1)).chance, 0.0);
}

#[test]
fn a_hub_is_not_scanned_for_each_spoke() {
    let spokes = (2..100_000).flat_map(|spoke| [(0, spoke, 1.0), (spoke, 0, 0.9), (spoke, 1, 0.1)]);
    assert_close(Chain::new(100_000, spokes).solve(0).visits[0], 10.0);
}

#[test]
fn a_walk_that_drifts_from_its_only_exit_still_ends() {
    let walk = (1..3_000).flat_map(|state| [(state, state - 1, 0.1), (state, (state + 1).min(2_999), 0.9)]);
    let solution = Chain::new(3_000, walk).solve(1);
    assert_close(solution.visits[0], 1.0);
    assert!(solution.visits.iter().all(|visits| visits.is_finite()));
}

/// The chance of being in each state at each of `steps` moments, summed. Runs stop at `target`.
fn visits_by_stepping(size: usize, edges: &Edges, target: Option<u32>, steps: usize) -> Vec<f64> {
    let mut totals = vec![0.0; size];
    edges.iter().for_each(|&(from, _, weight)| totals[from as usize] += weight);
    let mut now = vec![0.0; size];
    now[0] = 1.0;
    let mut visits = now.clone();
    for _ in 0..steps {
        let mut next = vec![0.0; size];
        for &(from, to, weight) in edges.iter().filter(|edge| edge.2 > 0.0 && Some(edge.0) != target) {
            next[to as usize] += now[from as usize] * weight / totals[from as usize];
        }
        visits.iter_mut().zip(&next).for_each(|(visits, chance)| *visits += chance);
        now = next;
    }
    visits
}

fn chains() -> impl Strategy<Value = (usize, Edges)> {
    (2..60u32).prop_flat_map(|size| {
        let edge = (0..size, 0..size, (0..4u8).prop_map(f64::from));
        (Just(size as usize), prop::collection::vec(edge, 0..size as usize * 4))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn solving_agrees_with_stepping((size, edges) in chains(), steps in 0..12usize) {
        let chain = Chain::new(size, edges.iter().copied());
        let solution = chain.solve(0);
        // Stepping would not settle in time where runs linger.
        prop_assume!(solution.visits.iter().filter(|visits| visits.is_finite()).sum::<f64>() < 300.0);
        let stepped = visits_by_stepping(size, &edges, None, 20_000);
        let mut stopped = 0.0;
        for (state, (&exact, &stepped)) in (0..).zip(solution.visits.iter().zip(&stepped)) {
            if exact.is_finite() {
                assert_close(exact, stepped);
            }
            if edges.iter().all(|edge| edge.0 != state || edge.2 == 0.0) {
                stopped += exact;
            }
        }
        assert_close(stopped + solution.forever, 1.0);
        assert_close(chain.reach(0, &only(1), Some(steps as u64)).chance, visits_by_stepping(size, &edges, Some(1), steps)[1]);
        assert_close(chain.reach(0, &only(1), Some(u64::MAX)).chance, chain.reach(0, &only(1), None).chance);
    }
}
