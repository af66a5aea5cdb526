use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{FlowLayout, GRID, NODE_HEIGHT, NestedLayout, PortLink, arrange, place_missing};

fn overlap(widths: &[f64], centres: &[[f64; 2]], a: usize, b: usize) -> bool {
    (centres[a][0] - centres[b][0]).abs() < (widths[a] + widths[b]) / 2.0
        && (centres[a][1] - centres[b][1]).abs() < NODE_HEIGHT
}

#[test]
fn a_cycle_reads_left_to_right_from_its_start() {
    let [last, start, middle] = arrange(&[100.0; 3], &[(0, 1), (1, 2), (2, 0)], Some(1))[..] else { panic!() };
    assert!(start[0] + 260.0 <= middle[0] && middle[0] + 260.0 <= last[0]);
    assert_ne!(middle[1], start[1], "the edge back to the start must not run through a node");
}

#[test]
fn branches_do_not_cross() {
    let centres = arrange(&[100.0; 5], &[(0, 1), (0, 2), (1, 4), (2, 3)], Some(0));
    assert_eq!(centres[1][1], centres[4][1]);
    assert_eq!(centres[2][1], centres[3][1]);
}

#[test]
fn other_parts_go_below_the_start() {
    let centres = arrange(&[100.0; 4], &[(0, 1), (2, 3)], Some(2));
    assert!(centres[0][1] > centres[2][1] && centres[1][1] > centres[3][1]);
}

#[test]
fn large_graphs_are_shaped_like_a_screen() {
    let size = 30_000;
    let path = (1..size).map(|node| (node - 1, node)).collect();
    let fan = (1..size).map(|node| (0, node)).collect();
    for edges in [path, fan, Vec::new()] {
        let centres = arrange(&vec![100.0; size], &edges, Some(0));
        let extent = |axis: usize| centres.iter().map(|centre| centre[axis]).fold(0.0, f64::max);
        let aspect = extent(0) / extent(1);
        assert!((1.0..2.5).contains(&aspect), "{aspect}");
    }
}

#[test]
fn a_new_node_goes_beside_its_neighbour() {
    let centres = place_missing(&[110.0; 4], &[(0, 1), (0, 2), (3, 0)], None, &[Some([0.0, 0.0]), Some([280.0, 0.0])]);
    assert_eq!(centres[2..], [[280.0, 120.0], [-280.0, 0.0]]);
}

#[test]
fn nonsense_still_gives_every_node_a_place() {
    assert!(arrange(&[], &[(0, 1)], Some(3)).is_empty());
    let known = [Some([f64::NAN, 1e300])];
    let centres = place_missing(&[f64::NAN, f64::INFINITY, -5.0], &[(0, 1), (1, 7)], Some(9), &known);
    assert!(centres.len() == 3 && centres[1..].as_flattened().iter().all(|coordinate| coordinate.is_finite()));
}

#[test]
fn a_flow_keeps_sources_by_their_reader_and_in_the_order_of_its_ports() {
    let link = |from, to, port_y| PortLink { from: (from, 0.0), to: (to, port_y) };
    let links = vec![link(0, 1, 0.0), link(1, 4, 40.0), link(2, 4, 0.0), link(3, 4, -40.0)];
    let centres = FlowLayout::new(&[[200.0, 60.0]; 5], links).arrange();
    assert!(centres[1][0] == centres[2][0] && centres[2][0] == centres[3][0], "{centres:?}");
    assert!(centres[3][1] < centres[2][1] && centres[2][1] < centres[1][1], "{centres:?}");
}

#[test]
fn a_new_state_goes_beside_the_others_in_its_parent() {
    let (parents, known) = ([None, Some(0), None, Some(0)], [None, Some([0.0, 0.0]), Some([2000.0, 0.0])]);
    assert_eq!(NestedLayout::new(&[110.0; 4], &parents, &[(2, 3)], None).place_missing(&known)[3], [280.0, 0.0]);
}

#[test]
fn parents_in_a_circle_still_give_every_node_a_place() {
    let layout = NestedLayout::new(&[100.0; 3], &[Some(1), Some(0), Some(9)], &[(0, 2), (2, 7)], Some(5));
    assert!(!overlap(&[100.0; 3], &layout.arrange(), 0, 1));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_flow_runs_left_to_right_and_overlaps_nothing(
        sizes in prop::collection::vec([100.0..300.0, 40.0..400.0], 1..40),
        pairs in prop::collection::vec((0..40usize, 0..40usize), 0..80),
        known in prop::collection::vec(prop::option::of([-900.0..900.0, -900.0..900.0]), 0..12),
    ) {
        let pairs: Vec<_> = pairs.into_iter().filter(|&(from, to)| from < to && to < sizes.len()).collect();
        let flow = FlowLayout::new(&sizes, pairs.iter().map(|&(from, to)| PortLink { from: (from, 0.0), to: (to, 9.0) }).collect());
        let arranged = flow.arrange();
        prop_assert!(pairs.iter().all(|&(from, to)| arranged[from][0] < arranged[to][0]));
        for (known, centres) in [(&known[..], flow.place_missing(&known)), (&[], arranged)] {
            let are_apart = |a: usize, b: usize| {
                (0..2).any(|axis| (centres[a][axis] - centres[b][axis]).abs() >= (sizes[a][axis] + sizes[b][axis]) / 2.0)
            };
            for node in (0..sizes.len()).filter(|&node| known.get(node).copied().flatten().is_none()) {
                prop_assert!((0..sizes.len()).all(|other| other == node || are_apart(node, other)));
            }
        }
    }

    #[test]
    fn a_box_around_a_parents_nodes_covers_no_other(
        nodes in prop::collection::vec((40.0..400.0, prop::option::weighted(0.7, 0..8usize)), 1..30),
        edges in prop::collection::vec((0..30usize, 0..30usize), 0..60),
    ) {
        let widths: Vec<_> = nodes.iter().map(|node| node.0).collect();
        let parents: Vec<_> = nodes.iter().enumerate().map(|(node, it)| it.1.filter(|&parent| parent < node)).collect();
        let centres = NestedLayout::new(&widths, &parents, &edges, Some(0)).arrange();
        // A child comes after its parent, so each box is complete before it is added to the one around it.
        let mut boxes: Vec<Option<[f64; 4]>> = vec![None; widths.len()];
        for node in (0..widths.len()).rev() {
            let ([x, y], reach) = (centres[node], widths[node] / 2.0);
            prop_assert!(x % GRID == 0.0 && y % GRID == 0.0);
            let leaf = [reach - x, NODE_HEIGHT / 2.0 - y, x + reach, y + NODE_HEIGHT / 2.0];
            let own = boxes[node].map_or(leaf, |inner| inner.map(|side| side + 40.0));
            boxes[node] = Some(own);
            if let Some(parent) = parents[node] {
                let outer = boxes[parent].unwrap_or(own);
                boxes[parent] = Some(std::array::from_fn(|side| outer[side].max(own[side])));
            }
        }
        for (a, b) in (0..widths.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, b)| parents[a] == parents[b]) {
            let (a, b) = (boxes[a].unwrap(), boxes[b].unwrap());
            prop_assert!((0..2).any(|axis| a[axis + 2] <= -b[axis] || b[axis + 2] <= -a[axis]));
        }
    }

    #[test]
    fn placed_nodes_are_on_the_grid_and_overlap_nothing(
        widths in prop::collection::vec(40.0..400.0, 1..40),
        edges in prop::collection::vec((0..40usize, 0..40usize), 0..120),
        known in prop::collection::vec(prop::option::of([-900.0..900.0, -900.0..900.0]), 0..12),
    ) {
        prop_assert_eq!(place_missing(&widths, &edges, Some(0), &[]), arrange(&widths, &edges, Some(0)));
        for known in [&known[..], &[]] {
            let centres = place_missing(&widths, &edges, Some(0), known);
            for node in 0..widths.len() {
                if let Some(&Some(centre)) = known.get(node) {
                    prop_assert_eq!(centres[node], centre);
                } else {
                    prop_assert!(centres[node].iter().all(|coordinate| coordinate % GRID == 0.0));
                    prop_assert!((0..widths.len()).all(|other| other == node || !overlap(&widths, &centres, node, other)));
                }
            }
        }
    }
}

#[test]
fn a_flow_keeps_other_nodes_clear_of_a_group_that_they_lead_out_of_and_back_into() {
    let links = [(0, 1), (1, 2), (2, 3), (4, 1)].map(|(from, to)| PortLink { from: (from, 0.0), to: (to, 0.0) });
    let (size, margin) = ([200.0, 60.0], [20.0, 50.0]);
    let centres = FlowLayout::new(&[size; 5], links.into()).arrange_in_groups(&[vec![0, 2], Vec::new()], margin);
    for other in [1, 3, 4] {
        let is_clear = |axis: usize| {
            let ends = [0, 2].map(|member| centres[member][axis] - centres[other][axis]);
            ends[0].min(ends[1]).max(-ends[0].max(ends[1])) >= size[axis] + margin[axis]
        };
        assert!(is_clear(0) || is_clear(1), "{other} in {centres:?}");
    }
}
