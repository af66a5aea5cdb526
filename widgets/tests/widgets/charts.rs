use std::cell::Cell as Counter;

use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use mien_widgets::charts::heat_grid::{HeatCell, HeatGrid};
use mien_widgets::charts::timeline::{LaneAction, LaneSpan, TimeWindow, TimelineChart, TimelineLane};
use mien_widgets::charts::{self, Histogram, Series, SweepMap, SweepPlot, ValueKind};

use crate::driver::{self, Driver};

#[test]
fn the_heat_grid_asks_only_for_what_is_in_view_and_reports_clicks() {
    let mut window = driver::window(vec2(600.0, 200.0), 1.0, (0, Vec::new()), |ui, (asked, clicks)| {
        let calls = Counter::new(0);
        let grid = HeatGrid {
            rows: 3000,
            columns: 10_000,
            row_name: &|row| format!("row {row}"),
            column_name: &|column| format!("person {column}"),
            chance: &|row, _| {
                calls.set(calls.get() + 1);
                [Some(0.5), None, Some(f32::NAN)][row % 3]
            },
            axis: ["0", "", "100"],
            marker: Some((8000.0, "Anna, 80")),
            selected_row: None,
        };
        clicks.extend(grid.show(ui));
        *asked = calls.get();
    });
    assert!((1..15_000).contains(&window.state().0));
    assert!(window.shows("Anna, 80"));
    window.click("Heat of row 2");
    let HeatCell { row, column } = window.state().1[0];
    assert!(row == 2 && column.unwrap().abs_diff(5000) < 25);

    for key in [Key::Tab, Key::ArrowDown, Key::ArrowRight, Key::Enter] {
        window.press(key);
    }
    assert_eq!(window.state().1[1], HeatCell { row: 1, column: Some(1) });

    window.get_by_label("Heat of row 3").click_accesskit();
    window.step();
    assert_eq!(window.state().1[2], HeatCell { row: 3, column: None });
}

#[test]
fn lanes_follow_the_playhead_ask_only_for_what_is_in_view_and_are_scrubbed() {
    let mut window = driver::window(
        vec2(600.0, 160.0),
        1.0,
        (0, Vec::new(), TimeWindow::default()),
        |ui, (asked, actions, time)| {
            let calls = Counter::new(0);
            let span = |start_tick, end_tick, label: &'static str| LaneSpan {
                start_tick,
                end_tick,
                label: label.into(),
                ..LaneSpan::default()
            };
            let lane = |row, _| {
                calls.set(calls.get() + 1);
                TimelineLane {
                    name: format!("P{row}").into(),
                    is_indented: false,
                    spans: vec![span(0, 600, "long ago"), span(600, u64::MAX, "talk")],
                }
            };
            let (now_tick, selected_rows) = (9000, Some([7000; 2]));
            let lanes = TimelineChart {
                rows: 10_000,
                lane: &lane,
                now_tick,
                start_tick: 0,
                end_tick: 20_000,
                is_playing: false,
                ticks_per_second: 30.0,
                selected_rows,
                flags: &[],
            };
            actions.extend(lanes.show(ui, time));
            *asked = calls.get();
        },
    );
    assert!(window.state().0 < 10);
    assert!(window.shows("talk") && window.shows("5:00") && !window.shows("long ago"));
    window.click("Lane P7000");
    window.click_at(window.at("Lane P7000") + vec2(300.0, 0.0));
    assert_eq!(window.state().1, [None, Some(600)].map(|start_tick| LaneAction::Pick { row: 7000, start_tick }));

    let sought =
        |window: &mut egui_kittest::Harness<'static, (usize, Vec<LaneAction>, TimeWindow)>, label: &str, share: f32| {
            window.click_at(window.rect(label).lerp_inside(vec2(share, 0.5)));
            let Some(LaneAction::Seek(tick)) = window.state_mut().1.pop() else { panic!("no seek") };
            tick
        };
    assert!(sought(&mut window, "The whole run", 0.25).abs_diff(5000) < 50);
    assert!(sought(&mut window, "Playhead", 0.75).abs_diff(9000 + 375) < 5);
    window.state_mut().2.zoom(5.0);
    assert!(sought(&mut window, "Playhead", 0.75).abs_diff(9000 + 75) < 5);
}

#[test]
fn a_plot_names_its_series_and_survives_bad_points() {
    let window = driver::window(vec2(280.0, 300.0), 1.0, (), |ui, ()| {
        let points = [[f64::NAN, 1.0], [1.0, f64::INFINITY], [2.0, -3.0]];
        let fear = Series { name: "fear", points: &points, resting: Some(f64::NAN), color: 99 };
        charts::show(ui, "Moods", &[fear, Series { name: "joy", ..Series::default() }], 120.0);
    });
    assert!(window.has("fear −3.0") && window.has("joy"));
    assert!(window.rect("Moods").right() <= 280.0);
}

#[test]
fn the_charts_of_an_analysis_take_any_figures_and_are_read_out_by_keys() {
    let mut window = driver::window(vec2(300.0, 1200.0), 1.0, (), |ui, ()| {
        let (measure, values) = (ValueKind::Amount, [0.0, 2.5, f64::MAX, f64::INFINITY]);
        let points = &[(1.0, None), (2.5, Some([2.0, 3.0])), (f64::INFINITY, None)];
        SweepPlot { label: "Line", across: "Openness", measure, points, marker: ([50.0, f64::INFINITY], "Anna") }
            .show(ui);
        SweepMap { label: "Map", traits: ["A", "B"], measure, values: &values, marker: ([0.0; 2], "") }.show(ui);
        SweepMap { label: "Blank", traits: ["A", "B"], measure, values: &[], marker: ([0.0; 2], "") }.show(ui);
        Histogram { label: "Bins", across: "", measure, sorted: &values, marker: (f64::NAN, "") }.show(ui);
    });
    let said = ["Openness 50: 2.50, with a 95% interval of 2.00 to 3.00", "A 100, B 100: unbounded"];
    for (chart, words) in ["Line", "Map"].into_iter().zip(said) {
        window.press(Key::Tab);
        window.press(Key::ArrowRight);
        assert_eq!(window.get_by_label(chart).accesskit_node().description().as_deref(), Some(words));
    }
}
