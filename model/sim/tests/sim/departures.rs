//! A game's people who are removed.

use std::sync::Arc;

use glam::DVec2;
use mien_base::ids::Name;
use mien_sim::host_batch::HostBatch;
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::{Detail, HostEvent, PackedTransform};
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use mien_testing::Files;
use serde_json::json;

fn name(index: u32) -> Name {
    format!("p{index:03}").into()
}

fn home_m(index: u32) -> DVec2 {
    DVec2::new(f64::from(index % 20), f64::from(index / 20)) * 6.0
}

fn tell(run: &mut Simulation, batch: HostBatch) {
    run.apply(&Input::HostBatch(Arc::new(batch)));
}

/// People who have stood for a while, and face east.
fn town(files: &Files, count: u32) -> Simulation {
    let roster = (0..count).map(|index| (name(index), "plain".into())).collect();
    let mut run = Simulation::new(files.program(), Setup { roster: Some(roster), ..Setup::default() });
    tell(
        &mut run,
        HostBatch::Moved((0..count).map(|index| (index, PackedTransform::new(home_m(index), 0.0))).collect()),
    );
    (0..12).for_each(|_| _ = run.step());
    run
}

#[test]
fn nobody_keeps_a_sighting_of_someone_who_walked_or_leapt_away_and_was_removed() {
    let start = town(&Files::stage(), 400);
    for (stride_m, ticks) in [(0.0, 0), (0.49, 5), (0.49, 20), (500.0, 1), (500.0, 4)] {
        let (mut run, leaver) = (start.clone(), start.scene().people.id("p210").unwrap());
        for tick in 1..=ticks {
            let at_m = home_m(210) + DVec2::X * (stride_m * f64::from(tick)).min(500.0);
            tell(&mut run, HostBatch::Moved(vec![(210, PackedTransform::new(at_m, 0.0))]));
            run.step();
        }
        let count = |run: &Simulation| {
            let all = run.report().percepts.iter().flat_map(|percept| &percept.sightings);
            all.filter(|sighting| sighting.person == leaver).count()
        };
        assert!(count(&run) > 0, "{stride_m} m for {ticks} ticks");
        tell(&mut run, HostBatch::Removed(vec![name(210)]));
        assert_eq!(count(&run), 0, "{stride_m} m for {ticks} ticks");
    }
}

#[test]
fn a_sleeper_forgets_each_of_those_who_are_removed_in_turn() {
    let resent = json!({"on": "touched", "then": [{"type": "push", "feeling": "dislike", "by": 5}]});
    let mut run = town(&Files::stage().set("all.rules/feeling/resent", resent), 5);
    let sleeper = run.scene().people.id("p000").unwrap();
    let report = |run: &mut Simulation, event| _ = run.apply(&Input::Stimulus(Stimulus::Game(event)));
    report(&mut run, HostEvent::Detail { character: name(0), detail: Detail::Reduced });
    let touch = |run: &mut Simulation, actor| {
        let (actor, target) = (Some(name(actor)), Some(name(0)));
        report(
            run,
            HostEvent::Event { event: "touched".into(), actor, target, strength: 1.0, at: None, is_echo: false },
        );
        (0..3).for_each(|_| _ = run.step());
    };
    let grudges_without = |run: &mut Simulation, leaver| {
        tell(run, HostBatch::Removed(vec![name(leaver)]));
        run.minds().attitude_offsets(sleeper, run.tick()).count()
    };
    touch(&mut run, 2);
    assert_eq!([4, 2].map(|leaver| grudges_without(&mut run, leaver)), [1, 0]);
    touch(&mut run, 3);
    assert_eq!([3, 1].map(|leaver| grudges_without(&mut run, leaver)), [0, 0]);
}
