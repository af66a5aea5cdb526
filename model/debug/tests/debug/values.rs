//! The table of facts and feelings, and what last wrote each value.

use std::collections::BTreeMap;
use std::sync::Arc;

use mien_base::time::Tick;
use mien_debug::runner::{Command, OverviewQuery, Runner, StepUnit};
use mien_debug::values::{LastWrite, NamedValue, RowOrder, ValueTable, Writer};
use mien_json::Pointer;
use mien_program::defs::{Namespace, Renames, RuleBase};
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::{Input, Simulation};
use mien_sim::trace::{Probe, TraceEntry, TraceRecord};
use mien_testing::Files;
use serde_json::json;

use super::support::{debugging, play, set_coins, state, step};

fn table(runner: &mut Runner, toward: &str) -> Arc<ValueTable> {
    runner.handle(Command::Overview(Some(OverviewQuery::Values(toward.into()))));
    runner.view().overview.values.expect("a table")
}

/// A value of someone or, with no name, of the world, with its text. Attitudes are toward "B".
fn cell(runner: &mut Runner, owner: &str, name: &str) -> (NamedValue, String) {
    let table = table(runner, "B");
    if let Some((quantity, reading)) = table.world.iter().find(|(quantity, _)| &*quantity.name == name) {
        return (
            NamedValue { quantity: quantity.clone(), owner: None, toward: None },
            quantity.spell(*reading, &table.scene),
        );
    }
    let row = (0..table.people.len()).find(|&row| &**table.name(row) == owner).expect("a row");
    let column = table.columns.iter().position(|quantity| &*quantity.name == name).expect("a column");
    (table.value(row, column), table.text(row, column))
}

fn go_to_write(runner: &mut Runner, owner: &str, name: &str) -> LastWrite {
    let (value, _) = cell(runner, owner, name);
    runner.handle(Command::GoToWrite(value, runner.view().tick));
    runner.view().overview.write.expect("an answer").last.clone()
}

/// Leaves the run where it was.
fn last_write(runner: &mut Runner, owner: &str, name: &str) -> (Tick, Writer) {
    let now = runner.view().tick;
    let last = go_to_write(runner, owner, name);
    runner.handle(Command::Seek(now));
    (last.tick, last.writer)
}

fn rule(name: &str, event: &str) -> Writer {
    Writer::Rule { base: RuleBase::Feeling, file: "own".into(), name: name.into(), event: Some(event.into()) }
}

fn reload(runner: &mut Runner, files: &Files, renames: Renames) {
    runner.handle(Command::Input(Input::Reload { program: files.program(), renames }));
}

/// "A" is paid at 2 s and at 20 s. At 10 s, a rule sets the same fact to the value that it has.
fn paid_in(fact: &str) -> Files {
    let pay = json!([{"type": "add", "fact": fact, "value": 1}, {"type": "push", "feeling": "joy", "by": 4}]);
    Files::stage()
        .place("A", [5.0, 5.0], json!({"rules": ["own"]}))
        .place("B", [9.0, 5.0], json!({}))
        .set(&format!("mien/facts/{fact}"), json!({"scope": "character"}))
        .set("own.rules/feeling/earn", json!({"on": "pay", "then": pay}))
        .set("own.rules/feeling/count", json!({"on": "audit", "then": [{"type": "set", "fact": fact, "value": fact}]}))
        .happening("pay", 2.0)
        .happening("audit", 10.0)
        .happening("pay", 20.0)
}

#[test]
fn a_value_leads_to_the_tick_and_the_rule_that_last_wrote_it_even_without_a_change() {
    let mut runner = debugging(&paid_in("coins"));
    play(&mut runner, 1500);
    runner.handle(Command::Focus(Some("B".into())));
    let last = go_to_write(&mut runner, "A", "coins");
    assert_eq!((last.tick, last.writer), (600, rule("earn", "pay")));
    assert_eq!(last.site.unwrap().pointer, Pointer::to(["feeling", "earn"]));
    let view = runner.view();
    assert_eq!((view.shown_tick(), view.mind_view.map(|mind| mind.person)), (Some(600), view.scene.people.id("A")));
    assert_eq!(cell(&mut runner, "A", "coins").1, "2");

    runner.handle(Command::Seek(600));
    assert_eq!(last_write(&mut runner, "A", "coins"), (300, rule("count", "audit")));
    assert_eq!(last_write(&mut runner, "A", "joy"), (60, rule("earn", "pay")));
    assert_eq!(go_to_write(&mut runner, "B", "coins").writer, Writer::Nothing);
    assert_eq!(runner.view().tick, 600);
}

#[test]
fn a_tick_that_has_run_partly_counts_as_far_as_it_has_run() {
    let mut runner = debugging(&paid_in("coins"));
    play(&mut runner, 100);
    runner.handle(Command::Seek(60));
    step(&mut runner, StepUnit::Stage);
    assert_eq!(go_to_write(&mut runner, "A", "coins").writer, Writer::Nothing);
    step(&mut runner, StepUnit::Stage);
    assert_eq!(go_to_write(&mut runner, "A", "coins").writer, rule("earn", "pay"));
    assert!(runner.view().stage.is_some());
}

#[test]
fn an_input_is_a_write_of_its_own_branch() {
    let mut runner = debugging(&paid_in("coins"));
    play(&mut runner, 500);
    // There is a snapshot at this tick.
    runner.handle(Command::Seek(480));
    runner.handle(set_coins(7.0));
    assert_eq!(last_write(&mut runner, "A", "coins"), (480, Writer::Input));
    play(&mut runner, 20);
    assert_eq!(last_write(&mut runner, "A", "coins"), (480, Writer::Input));
    assert_eq!(last_write(&mut runner, "B", "coins"), (0, Writer::Nothing));
    runner.handle(Command::Switch(0));
    assert!(runner.view().overview.write.is_none());
    assert_eq!(last_write(&mut runner, "A", "coins"), (300, rule("count", "audit")));
}

#[test]
fn a_value_is_followed_through_renames_and_a_new_one_of_the_old_name_is_not() {
    let mut runner = debugging(&paid_in("coins"));
    play(&mut runner, 400);
    let now = runner.view().tick;
    let files = paid_in("gold")
        .remove("stage.scenario/characters/A")
        .set("stage.scenario/characters/Z", json!({"character": "A", "at": [5, 5]}))
        .set("mien/facts/coins", json!({"scope": "character"}));
    let mut renames = Renames::of(Namespace::Fact.of("coins"), "gold");
    renames.extend(Renames::of(Namespace::Person("stage".into()).of("A"), "Z"));
    reload(&mut runner, &files, renames);
    play(&mut runner, 100);
    assert_eq!(last_write(&mut runner, "Z", "coins"), (now, Writer::Nothing));
    let last = go_to_write(&mut runner, "Z", "gold");
    assert_eq!((last.tick, last.writer, last.person), (300, rule("count", "audit"), Some("A".into())));
    assert_eq!(cell(&mut runner, "A", "coins").1, "1");
}

#[test]
fn an_edit_of_a_starting_value_is_a_write_and_another_edit_is_not() {
    let mut runner = debugging(&paid_in("coins"));
    play(&mut runner, 100);
    let (now, files) = (runner.view().tick, paid_in("coins").set("B.character/facts/coins", json!(9)));
    reload(&mut runner, &files, Renames::default());
    play(&mut runner, 10);
    assert_eq!(last_write(&mut runner, "B", "coins"), (now, Writer::Reload));
    assert_eq!(last_write(&mut runner, "A", "coins"), (60, rule("earn", "pay")));
}

#[test]
fn facts_of_every_scope_show_names_and_lead_to_their_step() {
    let steps = json!([
        {"type": "pick", "among": "everyone", "when": "not other_is_user"},
        {"type": "set", "fact": "rival", "value": "target"},
        {"type": "set", "fact": "seen", "value": "target"},
        {"type": "add", "fact": "owed", "value": 3},
        {"type": "add", "fact": "picks", "value": 1},
        {"type": "wait", "seconds": 100},
    ]);
    let facts = json!({
        "rival": {"scope": "character", "holds": "who"},
        "seen": {"scope": "goal", "holds": "where"},
        "owed": {"scope": "pair"},
        "picks": {},
    });
    let leave = json!([{"type": "wait", "seconds": 5}, {"type": "leave"}]);
    let files = Files::stage()
        .place("A", [5.0, 5.0], json!({}))
        .place("B", [37.0, 27.0], json!({"idle": {"stand": {"do": leave}}}))
        .set("mien/facts", facts)
        .performing(steps);
    let mut runner = debugging(&files);
    play(&mut runner, 60);
    for (name, text, number) in [("rival", "B", 2), ("seen", "at 37.0, 27.0", 3), ("owed", "3", 4), ("picks", "1", 5)] {
        runner.handle(Command::Seek(60));
        assert_eq!(cell(&mut runner, "A", name).1, text);
        let last = go_to_write(&mut runner, "A", name);
        assert_eq!(last.writer, Writer::Step { behaviour: "task".into(), file: None, number });
        assert_eq!(
            (last.person, last.site.unwrap().pointer),
            (Some("A".into()), Pointer::to(["steps"]).index(number - 1))
        );
    }
    assert_eq!(last_write(&mut runner, "B", "seen").1, Writer::NoGoal);

    play(&mut runner, 1500);
    assert_eq!(cell(&mut runner, "A", "rival").1, "nobody");
    assert_eq!(go_to_write(&mut runner, "A", "rival").writer, Writer::Departure("B".into()));
    assert_eq!(cell(&mut runner, "A", "rival").1, "nobody");
    runner.handle(Command::Back(StepUnit::Tick));
    assert_eq!(cell(&mut runner, "A", "rival").1, "B");
}

#[test]
fn a_push_toward_a_group_is_a_write_of_the_attitude_toward_each_member() {
    let push = json!([{"type": "push", "feeling": "trust", "by": 3, "toward": "guests"}]);
    let files = paid_in("coins")
        .set("mien/groups/guests", json!({}))
        .set("B.character/groups", json!(["guests"]))
        .set("own.rules/feeling/warm", json!({"on": "audit", "then": push}));
    let mut runner = debugging(&files);
    play(&mut runner, 400);
    assert_eq!(last_write(&mut runner, "A", "trust"), (300, rule("warm", "audit")));
    assert_eq!(last_write(&mut runner, "A", "liking").1, Writer::Nothing);
}

#[test]
fn a_fact_that_a_control_fixes_is_written_by_nothing_else() {
    let files = paid_in("din")
        .set("mien/facts/din", json!({}))
        .set("stage.scenario/controls/noise", json!({"title": "Noise", "facts": {"din": [0, 100]}}));
    let mut runner = debugging(&files);
    play(&mut runner, 100);
    assert_eq!(last_write(&mut runner, "", "din"), (0, Writer::Control("Noise".into())));
    let (now, values) = (runner.view().tick, [("noise".into(), 7.0)].into());
    runner.handle(Command::Input(Input::Stimulus(Stimulus::SetControls { values })));
    play(&mut runner, 300);
    assert_eq!(last_write(&mut runner, "", "din"), (now, Writer::Control("Noise".into())));
}

#[test]
fn in_the_tavern_each_drink_is_found_where_the_trace_has_it_and_the_probe_changes_nothing() {
    const TICKS: Tick = 2700;
    let program = Files::shipped("tavern").program();
    let mut plain = Simulation::new(program.clone(), Setup::default());
    let (mut probed, mut drank) = (plain.clone(), BTreeMap::new());
    for tick in 0..TICKS {
        let scene = plain.scene().clone();
        for record in plain.step() {
            if let TraceRecord::Of(person, TraceEntry::Rule { name, .. }) = record
                && &**name == "enjoy a drink"
            {
                drank.insert(scene.people.name(*person).clone(), tick);
            }
        }
        probed.step_probed(Probe { records_writes: true, ..Probe::NONE });
    }
    plain.step();
    probed.step();
    assert!(state(&plain) == state(&probed));

    let mut runner = Runner::new(program, Setup::default());
    play(&mut runner, TICKS);
    runner.handle(Command::Seek(TICKS));
    let table = table(&mut runner, "");
    let names: Vec<_> = (0..table.people.len()).map(|row| table.name(row)).collect();
    assert!(names.iter().filter(|&&name| drank.contains_key(name)).count() >= 3);
    for name in names {
        let (tick, writer) = last_write(&mut runner, name, "drinks");
        assert_eq!(Some(&tick).filter(|_| writer != Writer::Nothing), drank.get(name), "{name}");
    }
}

#[test]
fn rows_are_filtered_and_sorted() {
    let files = paid_in("coins").place("Cleo", [12.0, 5.0], json!({"facts": {"coins": 5}}));
    let mut runner = debugging(&files);
    play(&mut runner, 100);
    let table = table(&mut runner, "");
    let names = |filter, by: Option<usize>, is_descending| {
        let order = RowOrder { by: by.map(|column| table.columns[column].clone()), is_descending };
        table.rows(filter, &order).into_iter().map(|row| &**table.name(row)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("", None, true), "Cleo B A");
    assert_eq!(names("", Some(0), false), "B A Cleo");
    assert_eq!(names("", Some(1), true), "A B Cleo");
    assert_eq!(names("cL", None, false), "Cleo");
}
