//! Direct control, and the calls that a frame loop leans on.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mien_model::host::{Action, Jobs, Placement, Project, Spot, Target, Threads, skeleton};
use mien_testing::Files;
use serde_json::json;

use super::support::{TICK_S, Town, enter, project, readings, stage, traced, with_a};

/// "A" counts to 1, waits four seconds, and counts to 2.
fn counting() -> Files {
    let add = json!({"type": "add", "fact": "count", "value": 1});
    stage()
        .set("mien/facts/count", json!({"scope": "character"}))
        .set("bow.behaviour", json!({"steps": [{"type": "go_to"}, {"type": "say", "lines": ["Sire."], "seconds": 1}]}))
        .performing(json!([add, {"type": "wait", "seconds": 4}, add]))
}

#[test]
fn a_performance_cuts_in_and_the_goal_goes_on_where_it_was() {
    let add = json!({"type": "add", "fact": "count", "value": 1});
    let work = json!({"work": {"from": "a", "to": "z", "interruptible": false, "do": [add, {"type": "wait", "seconds": 4}, add]}});
    let (mut game, a) = with_a(&counting().pursuing(json!({"a": {}, "z": {"end": true}}), work));
    let throne = Target::Spot(Spot::new([3.0, 4.0]).unwrap());
    game.advance(1.0).and_then(|_| game.perform(a, "bow", Some(throne))).and_then(|()| game.advance(10.0)).unwrap();
    let saved = game.save();
    game.restore(&saved).and_then(|()| game.advance(1.0)).unwrap();
    let walk = game.step(a).unwrap().unwrap();
    assert_eq!((walk.behaviour, walk.action, walk.target), ("bow", Action::GoTo, Some(throne)));

    game.finish(a, walk.id).and_then(|()| game.advance(TICK_S)).unwrap();
    assert!(game.lines().map(|line| (line.speaker, line.text)).eq([(a, "Sire.")]));
    assert_eq!(game.changed_steps(), [a]);
    game.advance(0.5).unwrap();
    assert_eq!((game.changed_steps(), game.lines().count()), (&[][..], 0));
    game.advance(3.2).unwrap();
    assert_eq!(game.value(a, "count"), Ok(1.0));
    game.advance(0.5).unwrap();
    assert_eq!(game.value(a, "count"), Ok(2.0));
    game.perform(a, "bow", Some(throne)).and_then(|()| game.advance(5.0)).unwrap();
    assert_eq!(game.changed_steps(), [a]);
    game.remove(a).unwrap();
    assert_eq!(game.changed_steps(), []);
}

#[test]
fn someone_suspended_decides_nothing_and_reacts_once_resumed() {
    let transitions = json!({"jump": {"from": "a", "to": "z", "on": "touched"}, "roam": {"from": "a", "to": "a", "do": [{"type": "wander"}]}});
    let (mut game, a) = with_a(&counting().pursuing(json!({"a": {}, "z": {"end": true}}), transitions));
    game.suspend(a).unwrap();
    assert_eq!(game.is_suspended(a), Ok(true));
    game.advance(1.0).and_then(|_| game.touch(game.user(), a)).unwrap();
    let saved = game.save();
    game.restore(&saved).unwrap();
    assert_eq!((traced(&mut game, 20.0, "decision", "A"), game.is_suspended(a)), (vec![], Ok(true)));
    assert_eq!(game.step(a).unwrap().unwrap().action, Action::Stand);

    game.resume(a).unwrap();
    assert_eq!(traced(&mut game, TICK_S, "decision", "A")[0]["chosen"], "jump");
}

#[test]
fn a_given_goal_is_pursued_with_its_senses_until_it_is_dropped() {
    let machine = json!({"start": "a", "states": {"a": {}, "b": {}}, "transitions": {"spot": {"from": "a", "to": "b", "on": "entered_view"}}});
    let files = stage()
        .set("watch.machine", machine)
        .set("watch.goal", json!({"machine": "watch"}))
        .set("idle.goal", json!({}));
    let (mut game, a) = with_a(&files);
    assert!(game.take_goal(a, "idle", None).unwrap_err().to_string().contains("no way to pursue"));
    assert!(game.take_goal(game.user(), "watch", None).is_err());
    game.take_goal(a, "watch", None).and_then(|()| game.advance(0.5)).unwrap();
    let saved = game.save();
    game.restore(&saved).unwrap();
    enter(&mut game, "B", "plain", 4.0);
    game.advance(0.3).unwrap();
    assert_eq!(game.value(a, "at(watch, b)"), Ok(1.0));
    game.drop_goal(a, "watch").and_then(|()| game.advance(TICK_S)).unwrap();
    assert_eq!(game.value(a, "has_goal(watch)"), Ok(0.0));
}

#[test]
fn feelings_and_pair_facts_are_set_exactly() {
    let files =
        stage().set("mien/facts/debt", json!({"scope": "pair"})).set("mien/attitudes/trust", json!({"rest": 3}));
    let (mut game, a) = with_a(&files);
    let user = game.user();
    game.set_feeling(a, "fear", None, 7.0).unwrap();
    game.set_feeling(a, "distrust", Some(user), 4.0).unwrap();
    game.set_pair_fact(a, user, "debt", 12.0).and_then(|()| game.advance(TICK_S)).unwrap();
    assert_eq!(
        ["confidence", "trust(user)", "debt(user)"].map(|what| game.value(a, what).unwrap()),
        [-7.0, -4.0, 12.0]
    );
    for (pole, toward, value) in
        [("fear", Some(user), 1.0), ("trust", None, 1.0), ("openness", None, 1.0), ("fear", None, 11.0)]
    {
        assert!(game.set_feeling(a, pole, toward, value).is_err(), "{pole}");
    }
}

#[test]
fn a_thought_interval_delays_conditions_but_not_events() {
    let rules = json!({
        "late": {"when": "time > 5", "then": [{"type": "set", "fact": "count", "value": 1}]},
        "poke": {"on": "touched", "then": [{"type": "set", "fact": "count", "value": 9}]},
    });
    let files = stage().set("mien/facts/count", json!({"scope": "character"})).set("all.rules/feeling", rules);
    let (mut game, a) = with_a(&files.set("stand.behaviour/steps", json!([{"type": "wait", "seconds": 99}])));
    game.set_thought_interval(a, 4.0)
        .and_then(|()| game.advance(1.0))
        .and_then(|_| game.touch(game.user(), a))
        .unwrap();
    assert_eq!(traced(&mut game, TICK_S, "rule", "A").len(), 1);
    let tick = traced(&mut game, 9.0, "rule", "A")[0]["tick"].as_u64().unwrap();
    assert!((152..=271).contains(&tick), "{tick}");
}

#[test]
fn any_threads_give_the_same_run() {
    struct Backwards(AtomicUsize);
    impl Jobs for Backwards {
        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            self.0.fetch_add(count, Ordering::Relaxed);
            std::thread::scope(|scope| _ = scope.spawn(|| (0..count).rev().for_each(job)));
        }
    }
    let (files, jobs) = (Files::shipped("square"), Arc::new(Backwards(AtomicUsize::new(0))));
    let [own, caller, game] = [Threads::Own, Threads::Caller, Threads::Game(jobs.clone())].map(|threads| {
        let (mut town, mut game) = Town::new(&files, 1, 600);
        game.set_threads(threads);
        (town.frame(&mut game, 0.3), game.save())
    });
    assert!(own == caller && own == game && jobs.0.load(Ordering::Relaxed) > 20);
}

#[test]
fn placing_many_is_all_or_nothing() {
    let (mut game, a) = with_a(&stage());
    let (user, before) = (game.user(), game.save());
    assert!(game.place_all(&[Placement::new(a, [1.0, 0.0], 0.0), Placement::new(user, [f64::NAN, 0.0], 0.0)]).is_err());
    assert_eq!(game.save(), before);
    game.place_all(&[Placement::new(a, [1.0, 0.0], 0.0), Placement::new(user, [4.0, 4.0], 0.0)]).unwrap();
    assert_eq!(game.advance(TICK_S).and_then(|_| game.value(a, "user_distance")), Ok(5.0));
}

#[test]
fn a_compiled_expression_follows_a_reload() {
    let (mut game, a) = with_a(&counting());
    let count = game.compile("count * 10").unwrap();
    assert!(game.compile("cuont").is_err());
    let facts = json!({"first": {"default": 7}, "count": {"scope": "character"}});
    game.reload(&project(&counting().set("mien/facts", facts))).and_then(|()| game.advance(TICK_S)).unwrap();
    assert_eq!(game.evaluate(a, &count), Ok(10.0));
}

#[test]
fn a_pose_between_ticks_lies_between_theirs() {
    let (mut game, a) = with_a(&stage());
    let thigh = skeleton().position(|bone| bone.humanoid == "LeftUpperLeg").unwrap();
    let mut swings = Vec::new();
    for frame in 1..=240 {
        game.place(a, [f64::from(frame / 4 + 1) * 1.4 * TICK_S, 0.0], 0.0)
            .and_then(|()| game.advance(TICK_S / 4.0))
            .unwrap();
        swings.push([game.pose(a), game.smooth_pose(a)].map(|pose| pose.unwrap().rotations[thigh][0]));
    }
    let jump =
        |kind: usize| swings[120..].windows(2).map(|pair| (pair[1][kind] - pair[0][kind]).abs()).fold(0.0, f32::max);
    assert!(jump(0) > 0.01 && jump(1) < 0.35 * jump(0), "{} against {}", jump(1), jump(0));
}

#[test]
fn files_may_have_any_engine_s_paths() {
    let files = Files::shipped("nightwatch");
    let run = |project: &Project| {
        let mut game = mien_model::host::Game::new(project, &Default::default()).unwrap();
        enter(&mut game, "A", "guard", 0.0);
        game.advance(1.0).map(|_| readings(&game)).unwrap()
    };
    for prefix in ["Assets\\Mien\\", "C:\\game\\", "res://mien/", "/srv/", "./"] {
        let texts: Vec<_> = files
            .texts()
            .into_iter()
            .map(|(path, text)| (format!("{prefix}{}", path.replace('/', "\\")), text))
            .collect();
        let packed = Project::from_files(texts.iter().map(|(path, text)| (&**path, &**text))).unwrap();
        assert!(
            packed.characters().eq(["guard", "thief"]) && packed.results("arrest").unwrap().eq(["held", "slipped"])
        );
        assert_eq!(
            (packed.trait_of("thief", "conventionality"), run(&packed)),
            (Ok(30.0), run(&project(&files))),
            "{prefix}"
        );
    }
}
