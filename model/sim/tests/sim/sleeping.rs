//! Minds in reduced detail sleep between the things that concern them.

use mien_base::ids::Id;
use mien_program::defs::body::SkeletonPose;
use mien_sim::mind::{FEW_CHARACTERS, NEAR_USER_M};
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::{Detail, HostEvent};
use mien_sim::scene::Setup;
use mien_testing::{Files, Run, share_of};
use serde_json::json;

fn in_detail(mut run: Run, detail: Detail) -> Run {
    for character in run.0.scene().clone().people.names() {
        run.apply(Stimulus::Game(HostEvent::Detail { character: character.into(), detail }));
    }
    run
}

fn is_awake(run: &Run, name: &str) -> bool {
    run.0.minds().intents().awake.contains(&run.person(name))
}

/// A crowd whose conditions read everything that wakes a mind at once.
fn busy_yard() -> Files {
    let add = |fact: &str, value: f64| json!({"type": "add", "fact": fact, "value": value});
    let activate = |goal: &str| json!([{"type": "activate", "goal": goal}]);
    let pause = json!({"type": "wait", "seconds": 0.5, "up_to": 4});
    Files::stage()
        .set("mien/facts", json!({"laps": {"scope": "character"}, "heat": {"scope": "character"}, "alarms": {}}))
        .set("stage.scenario/crowds/crowd", json!({"count": 14, "types": {"plain": 1}}))
        .set("stage.scenario/zones/pit", json!({"at": [20, 15], "size": [14, 12]}))
        .set("stage.scenario/situations/in the pit", json!({"zone": "pit", "when": "alarms > 2", "profile": "tense"}))
        .set("stage.scenario/events/bell", json!({"event": "bell", "after": 7, "every": 23}))
        .set("tense.profile", json!({"kind": "situation", "values": {"openness": 95}}))
        .set("startled.profile", json!({"kind": "temporary", "seconds": 1.3, "values": {"neuroticism": 95}}))
        .set("lap.behaviour", json!({"steps": [{"type": "wander", "distance": 9}, add("laps", 1.0), pause]}))
        .set("shout.behaviour", json!({"steps": [{"type": "emit", "event": "shout"}, add("alarms", 1.0), pause]}))
        .set("rest.behaviour", json!({"steps": [pause, {"type": "set", "fact": "laps", "value": 0}]}))
        .set(
            "plain.character/idle",
            json!({"lap": {"do": "lap", "base": 1}, "stand": {"do": "stand", "weights": {"joy": 1, "neuroticism": 1}}}),
        )
        .set("plain.character/standing_goals", json!(["rest", "watch"]))
        .set("rest.goal", json!({"repeat": 11, "while": "laps >= 2"}))
        .set("watch.goal", json!({"repeat": 5}))
        .set("shout.goal", json!({"repeat": 20}))
        .set("freeze.goal", json!({"urgent": true, "repeat": "once"}))
        .set(
            "all.rules",
            json!({
                "feeling": {
                    "warm up": {"when": "inside(pit) and heat < 3", "then": [add("heat", 1.0)]},
                    "start": {"on": "bell", "when": "laps == 1", "then": [{"type": "load", "profile": "startled"}]},
                    "enjoy": {"on": "shout", "then": [{"type": "push", "feeling": "joy", "by": 2}]},
                },
                "goal": {
                    "crowded": {"when": "people_near >= 2 and people_in_view >= 5", "then": activate("shout")},
                    "on the dot": {"when": "alarms >= 4 and heat >= 3 and time == 50", "then": activate("freeze")},
                },
                "action": {
                    "rest": {"goal": "rest", "do": "rest"},
                    "watch": {"goal": "watch", "when": "people_near > 0", "do": "stand"},
                    "shout": {"goal": "shout", "do": "shout"},
                    "freeze": {"goal": "freeze", "do": "stand"},
                },
            }),
        )
}

#[test]
fn sleeping_changes_no_decision_where_no_condition_reads_a_value_that_drifts() {
    for seed in 0..4 {
        let [full, reduced] = [Detail::Full, Detail::Reduced].map(|detail| {
            let mut trace = in_detail(busy_yard().run(seed), detail).play(90.0);
            trace.0.retain(|line| line["kind"] != "input");
            trace
        });
        assert_eq!(full.0.iter().zip(&reduced.0).find(|(a, b)| a != b), None, "seed {seed}");
        assert_eq!(full.0.len(), reduced.0.len());
        for rule in ["warm up", "start", "enjoy", "crowded", "on the dot", "rest", "watch"] {
            assert!(full.count(json!({"rule": rule})) > 0, "{rule} never fired with seed {seed}");
        }
        assert!(full.count(json!({"profile": "tense"})) > 0);
    }
}

#[test]
fn only_those_near_the_user_in_a_large_crowd_are_always_awake() {
    let program = Files::shipped("square").program();
    let awake_shares = |crowd: usize| {
        let setup = Setup { crowd: Some(crowd), ..Setup::default() };
        let (mut run, mut samples) =
            (Run(mien_sim::simulation::Simulation::new(program.clone(), setup)), [vec![], vec![]]);
        run.play(5.0);
        for _ in 0..150 {
            run.0.step();
            let (scene, statuses) = (run.0.scene(), &run.0.report().statuses);
            for person in scene.people.ids() {
                let distance_m = statuses[person.index()].position_m.distance(statuses[scene.user.index()].position_m);
                samples[usize::from(distance_m > NEAR_USER_M)].push(run.0.minds().intents().awake.contains(&person));
            }
        }
        samples.map(share_of)
    };
    // Four characters are placed by name.
    assert_eq!(awake_shares(FEW_CHARACTERS - 4), [1.0, 1.0]);
    let [near, far] = awake_shares(FEW_CHARACTERS - 3);
    assert!(near == 1.0 && (0.03..0.2).contains(&far), "{near} {far}");
}

/// "A" stands for ever and faces east, with the user out of sight.
fn sleeper() -> Files {
    Files::stage()
        .place("A", [10.0, 15.0], json!({}))
        .set("stand.behaviour/steps", json!([{"type": "wait", "seconds": 1e6}]))
        .set("mien/facts", json!({"alarm": {}, "hunger": {"scope": "character"}}))
}

/// For each tick of a second at which `stimulus` can come: how many ticks later A's rule fires.
fn delays(rule: serde_json::Value, stimulus: &Stimulus) -> Vec<u64> {
    let files = sleeper()
        .set("all.rules/feeling/it", rule)
        .set("all.rules/feeling/it/then", json!([{"type": "push", "feeling": "joy", "by": 1}]));
    let mut run = in_detail(files.run(1), Detail::Reduced);
    assert!(share_of(run.sample(3.0, |run| is_awake(run, "A"))) < 0.25);
    let delay = |_| {
        run.0.step();
        let (mut trial, start) = (Run(run.0.clone()), run.0.tick());
        trial.apply(stimulus.clone());
        trial.play(2.0).like(json!({"rule": "it"})).0[0]["tick"].as_u64().expect("a tick") - start
    };
    (0..30).map(delay).collect()
}

#[test]
fn a_touch_or_a_fact_reaches_a_sleeper_in_the_next_tick() {
    let fact = |character: Option<&str>, name: &str| Stimulus::SetFact {
        character: character.map(Into::into),
        name: name.into(),
        value: 1.0,
    };
    assert_eq!(delays(json!({"on": "touched"}), &Stimulus::Touch { character: "A".into() }), [0; 30]);
    assert_eq!(delays(json!({"when": "alarm"}), &fact(None, "alarm")), [0; 30]);
    assert_eq!(delays(json!({"when": "hunger"}), &fact(Some("A"), "hunger")), [0; 30]);
}

#[test]
fn a_sighting_or_a_change_of_distance_reaches_a_sleeper_within_a_fifth_of_a_second() {
    for rule in [json!({"on": "entered_view"}), json!({"when": "user_in_view"}), json!({"when": "user_distance < 13"})]
    {
        let delays = delays(rule.clone(), &Stimulus::MoveUser { to: [22.0, 15.0] });
        assert_eq!(delays.into_iter().max(), Some(5), "{rule}");
    }
}

/// What a crowd that stands still makes of whom it has in view, and the share whose scans leave out the far part.
fn views_of_a_standing_crowd(count: usize, detail: Detail) -> (Vec<serde_json::Value>, f64) {
    let (add, mark) = (
        |fact: &str, value: &str| json!({"type": "add", "fact": fact, "value": value}),
        json!({"type": "emit", "event": "mark", "strength": "people_in_view + user_in_view / 2 + user_sees_me / 4"}),
    );
    let files = Files::stage()
        .set("mien/facts", json!({"seen": {"scope": "character"}, "counted": {"scope": "character"}}))
        .set("stand.behaviour/steps", json!([{"type": "wait", "seconds": 1e6}]))
        .set("stage.scenario/crowds/crowd", json!({"count": count, "types": {"plain": 1}}))
        .set("stage.scenario/walls/screen", json!({"at": [20, 15], "size": [1, 9], "turn": 20}))
        .set("stage.scenario/events/bell", json!({"event": "bell", "after": 3}))
        .set("all.rules/feeling/mark", json!({"on": "bell", "then": [mark]}))
        .set(
            "all.rules/feeling/count",
            json!({"on": "bell", "for_each": "view", "then": [add("counted", "other_distance")]}),
        )
        .set(
            "all.rules/feeling/see",
            json!({"on": "mark", "when": "actor_in_view", "then": [add("seen", "strength")]}),
        );
    let mut run = in_detail(files.run(1), detail);
    let trace = run.play(4.0).like(json!({"kind": "noticed", "event": "mark"}));
    assert!(trace.0.len() > 2 * count);
    let facts = run.0.scene().people.ids().flat_map(|person| run.0.mind_view(person).facts);
    let left_out =
        share_of(run.0.report().percepts.iter().map(|percept| percept.far_view.is_some()).collect::<Vec<_>>());
    (trace.0.into_iter().chain(facts.map(|(_, value)| json!(value))).collect(), left_out)
}

#[test]
fn a_sleeper_has_the_same_people_in_view_though_its_scans_leave_out_the_far_part() {
    // In the larger crowd, many have more people in view than they can perceive.
    for (count, left_out) in [(30, 0.9..=1.0), (250, 0.01..=0.8)] {
        let [full, reduced] = [Detail::Full, Detail::Reduced].map(|detail| views_of_a_standing_crowd(count, detail));
        assert_eq!(full.0.iter().zip(&reduced.0).find(|(a, b)| a != b), None, "among {count}");
        assert_eq!((full.0.len(), full.1), (reduced.0.len(), 0.0));
        assert!(left_out.contains(&reduced.1), "{} among {count}", reduced.1);
    }
}

#[test]
fn appearance_is_worked_out_every_two_seconds_and_half_as_often_far_from_the_user() {
    let changes_in_20_s = |user_m: f64| {
        let mut run = sleeper()
            .set("A.character/tint_amount", json!("time / 100"))
            .set("stage.scenario/size", json!([200, 30]))
            .set("stage.scenario/user/at", json!([user_m, 15]))
            .set("stage.scenario/crowds/crowd", json!({"count": FEW_CHARACTERS, "types": {"plain": 1}}))
            .run(1);
        run.play(10.0);
        let tints = run.sample(20.0, |run| run.0.minds().appearance(run.person("A")).tint_amount);
        tints.windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    assert_eq!([25.0, 105.0, 115.0].map(changes_in_20_s), [599, 10, 5]);
}

#[test]
fn a_sleepers_mood_fades_in_every_tick() {
    let push = json!({"on": "touched", "then": [{"type": "push", "feeling": "joy", "by": 4}]});
    let files = sleeper().set("all.rules/feeling/it", push).set("mien/moods/joy", json!({"half_life": 0.5}));
    let mut run = in_detail(files.run(1), Detail::Reduced);
    run.click("A");
    for (tick, joy) in run.sample(2.0, |run| run.stirred_mood("A", "joy")).into_iter().enumerate() {
        assert!((joy - 4.0 * 0.5_f64.powf(tick as f64 / 15.0)).abs() < 1e-12, "{joy} at tick {tick}");
    }
}

#[test]
fn poses_move_as_smoothly_in_reduced_detail_as_in_full() {
    let [full, reduced] = [Detail::Full, Detail::Reduced].map(|detail| {
        let mut run = in_detail(Files::shipped("square").run(1), detail);
        let poses = run.sample(40.0, |run| {
            let (scene, minds) = (run.0.scene(), run.0.minds());
            scene
                .people
                .ids()
                .map(|person| minds.animation_state(person).pose(&scene.program.motions))
                .collect::<Vec<_>>()
        });
        let turn_rad = |(a, b): (&SkeletonPose, &SkeletonPose)| {
            a.rotations.iter().zip(&b.rotations).map(|(a, b)| a.angle_between(*b)).fold(0.0, f32::max)
        };
        let turns: Vec<_> = poses.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(turn_rad)).collect();
        (turns.iter().copied().fold(0.0, f32::max), turns.iter().sum::<f32>() / turns.len() as f32)
    });
    assert!(reduced.0 < 1.3 * full.0, "the largest turns in a tick are {full:?} and {reduced:?}");
    assert!((0.75..1.25).contains(&(reduced.1 / full.1)), "the mean turns are {full:?} and {reduced:?}");
}

#[test]
fn shares_of_gaze_and_of_talk_hold_in_reduced_detail() {
    let files = Files::stage().talking(&[("A", json!({"friendliness": 0.5})), ("B", json!({}))]);
    let [full, reduced] = [Detail::Full, Detail::Reduced].map(|detail| {
        let samples =
            in_detail(files.run(1), detail).sample(900.0, |run| [run.looks_at("A", "B"), run.bearing("A").is_talking]);
        [0, 1].map(|index| share_of(samples.iter().map(|sample| sample[index]).collect::<Vec<_>>()))
    });
    assert!(
        full.iter().zip(reduced).all(|(full, reduced)| *full > 0.3 && (full - reduced).abs() < 0.04),
        "{full:?} {reduced:?}"
    );
}

#[test]
fn a_waiting_character_wakes_no_more_than_one_who_stands_for_ever_and_reacts_on_time() {
    let transitions = json!({
        "hear": {"from": "a", "to": "b", "on": "noise"},
        "tire": {"from": "b", "to": "c", "after": 7.3},
        "linger": {"from": "c", "to": "z", "do": [{"type": "wait", "until": "alarm"}]},
    });
    let states = json!({"a": {}, "b": {}, "c": {}, "z": {"end": true}});
    let waiting = sleeper().pursuing(states, transitions).happening("noise", 21.1);
    let [mut idle, mut waiting] = [sleeper(), waiting].map(|files| in_detail(files.run(1), Detail::Reduced));
    for expected in [vec![("hear", 21.1), ("tire", 28.4), ("linger", 28.4)], vec![]] {
        let [idle_wakes, wakes] = [&mut idle, &mut waiting].map(|run| {
            run.play(1.0);
            run.sample(19.0, |run| is_awake(run, "A"))
        });
        assert_eq!(wakes, idle_wakes);
        idle.play(10.0);
        assert_eq!(waiting.play(10.0).taken(), expected);
    }
}

#[test]
fn a_queue_moves_on_in_either_detail() {
    let visit = json!([{"type": "queue", "at": "desk"}, {"type": "wait", "seconds": 3}, {"type": "leave"}]);
    let files = Files::stage()
        .set("plain.character/idle/stand/do", visit)
        .set("stage.scenario/objects/desk", json!({"at": [20, 4], "solid": true}))
        .set("stage.scenario/crowds/crowd", json!({"count": 8, "types": {"plain": 1}, "at": [20, 15]}));
    for detail in [Detail::Full, Detail::Reduced] {
        assert_eq!(in_detail(files.run(1), detail).play(100.0).count(json!({"kind": "left"})), 8);
    }
}
