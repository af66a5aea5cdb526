//! A game's own actions, perception, direct control, streaming and threads.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use mien::mien_action::*;
use mien::mien_status::*;
use mien::*;
use mien_model::host::Project;

use crate::support::{c, got, listed, load, message, ok, pair, shipped, text};

const MANIFEST: &str = r#"{"format": 1,
    "facts": {"debt": {"scope": "pair"}, "heard": {"scope": "character"}},
    "senses": {"hearing": {"reach": 20, "through_walls": true}},
    "events": {"noise": {"sense": "hearing"}},
    "game": {"events": ["noise"], "actions": {"open_door": {
        "arguments": {"force": 2, "key": "iron"}, "results": {"opened": 0, "locked": 1}, "seconds": 1}}}}"#;

const FILES: [(&str, &str); 6] = [
    ("citizen.character.json", r#"{"format": 1, "standing_goals": ["listen"]}"#),
    ("listen.goal.json", r#"{"format": 1, "machine": "listen"}"#),
    (
        "listen.machine.json",
        r#"{"format": 1, "start": "a", "states": {"a": {}}, "transitions": {"hear":
            {"from": "a", "to": "a", "on": "noise", "do": [{"type": "add", "fact": "heard", "value": "strength"}]}}}"#,
    ),
    ("enter.goal.json", r#"{"format": 1, "machine": "enter"}"#),
    (
        "enter.machine.json",
        r#"{"format": 1, "start": "a", "states": {"a": {}, "b": {}, "inside": {}, "outside": {}, "cursing": {}}, "transitions": {
            "try": {"from": "a", "to": "b", "do": [{"type": "action", "action": "open_door", "with": {"key": "brass"}}]},
            "go in": {"from": "b", "to": "inside", "when": "result(open_door, opened)"},
            "wait": {"from": "b", "to": "outside", "when": "result(open_door, locked)"},
            "curse": {"from": "a", "to": "cursing", "on": "failed", "when": "result(open_door, locked)"}}}"#,
    ),
    ("walks\\come.behaviour.json", r#"{"format": 1, "steps": [{"type": "go_to"}]}"#),
];

/// The manifest is given as UTF-16, which has zero bytes.
fn packed(manifest: &str) -> *mut mien_project {
    let manifest: Vec<u8> = format!("\u{feff}{manifest}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = FILES.iter().map(|(path, text)| (c(path), text.as_bytes()));
    let files: Vec<_> = files.chain([(c("mien.json"), &manifest[..])]).collect();
    let (paths, bytes, lengths): (Vec<_>, Vec<_>, Vec<_>) =
        files.iter().map(|(path, bytes)| (path.as_ptr(), bytes.as_ptr(), bytes.len())).collect();
    got(|out| unsafe { mien_project_from_bytes(paths.as_ptr(), bytes.as_ptr(), lengths.as_ptr(), files.len(), out) })
}

fn advance(game: *mut mien_game, seconds: f64) {
    ok(unsafe { mien_game_advance(game, seconds, null_mut()) });
}

fn value(game: *mut mien_game, who: mien_character, expression: &str) -> f64 {
    got(|out| unsafe { mien_game_value(game, who, c(expression).as_ptr(), out) })
}

fn step(game: *mut mien_game, who: mien_character) -> mien_step {
    got(|out| unsafe { mien_game_step(game, who, out, size_of::<mien_step>()) })
}

fn at_the_door() -> (*mut mien_game, mien_character, mien_step) {
    let (game, [ada, _]) = pair(packed(MANIFEST));
    ok(unsafe { mien_game_take_goal(game, ada, c"enter".as_ptr(), null(), 0) });
    advance(game, 3.0);
    (game, ada, step(game, ada))
}

#[test]
fn an_action_comes_with_its_arguments_and_ends_with_a_result() {
    let (game, ada, step) = at_the_door();
    assert_eq!(
        (step.action, step.is_timed, text(step.game_action).as_deref()),
        (MIEN_ACTION_GAME, false, Some("open_door"))
    );
    let arguments = listed(|first, most, count| unsafe {
        mien_game_arguments(game, ada, first, size_of::<mien_argument>(), most, count)
    });
    let arguments: Vec<_> = arguments.iter().map(|it| (text(it.name).unwrap(), text(it.text), it.number)).collect();
    assert_eq!(arguments, [("force".into(), None, 2.0), ("key".into(), Some("brass".into()), 0.0)]);
    assert_eq!(mien_game_finish(game, ada, step.id), MIEN_ERROR_INVALID);
    assert_eq!(unsafe { mien_game_finish_with(game, ada, step.id, c"ajar".as_ptr()) }, MIEN_ERROR_UNKNOWN_NAME);

    type End = fn(*mut mien_game, mien_character, u64) -> mien_status;
    let ends: [(End, &str); 3] = [
        (|game, who, id| unsafe { mien_game_finish_with(game, who, id, c"opened".as_ptr()) }, "inside"),
        (|game, who, id| unsafe { mien_game_fail_with(game, who, id, c"locked".as_ptr()) }, "cursing"),
        (|game, who, id| mien_game_use_stand_in(game, who, id), "outside"),
    ];
    for (end, state) in ends {
        let (game, ada, step) = at_the_door();
        ok(end(game, ada, step.id));
        advance(game, 2.0);
        assert_eq!(value(game, ada, &format!("at(enter, {state})")), 1.0, "{state}");
    }
}

#[test]
fn a_script_directs_someone() {
    let (game, ada, _) = at_the_door();
    let bo = got(|out| unsafe { mien_game_find(game, c"Bo".as_ptr(), out) });
    ok(unsafe { mien_game_drop_goal(game, ada, c"enter".as_ptr()) });
    ok(unsafe { mien_game_set_feeling(game, ada, c"liking".as_ptr(), got(|out| mien_game_user(game, out)), 7.0) });
    ok(unsafe { mien_game_set_pair_fact(game, ada, got(|out| mien_game_user(game, out)), c"debt".as_ptr(), 12.0) });
    advance(game, 0.04);
    assert_eq!(
        ["has_goal(enter)", "liking(user)", "debt(user)"].map(|it| value(game, ada, it).round()),
        [0.0, 7.0, 12.0]
    );

    let is_suspended = || got(|out| unsafe { mien_game_is_suspended(game, ada, out) });
    ok(mien_game_suspend(game, ada));
    assert!(is_suspended());
    let none =
        mien_target { character: MIEN_NOBODY, place: null(), group: null(), has_spot: false, spot_m: [3.0, 4.0] };
    let perform = |target: mien_target, size| unsafe { mien_game_perform(game, ada, c"come".as_ptr(), &target, size) };
    for target in [mien_target { has_spot: true, ..none }, mien_target { character: bo, ..none }] {
        ok(perform(target, size_of_val(&target)));
        advance(game, 0.1);
        let walk = step(game, ada);
        assert_eq!(
            (walk.action, walk.target, walk.has_target_spot),
            (MIEN_ACTION_GO_TO, target.character, target.has_spot)
        );
        assert_eq!(walk.target_spot_m == target.spot_m, target.has_spot);
    }
    let size = size_of_val(&none);
    assert_eq!(perform(mien_target { character: bo, has_spot: true, ..none }, size), MIEN_ERROR_INVALID);
    assert_eq!(perform(none, size - 8), MIEN_ERROR_INVALID);
    assert_eq!(perform(mien_target { place: c"moon".as_ptr(), ..none }, size), MIEN_ERROR_UNKNOWN_NAME);
    assert!(message().contains("place"));
    assert_eq!(perform(mien_target { group: c"moon".as_ptr(), ..none }, size), MIEN_ERROR_UNKNOWN_NAME);
    assert!(message().contains("group"));
    ok(mien_game_resume(game, ada));
    assert!(!is_suspended());
}

#[test]
fn percepts_take_the_place_of_the_cones_until_they_are_cleared() {
    let (game, [ada, _]) = pair(packed(MANIFEST));
    let user = got(|out| unsafe { mien_game_user(game, out) });
    ok(mien_game_place(game, user, -90.0, 0.0, 0.0));
    let percept = mien_percept { other: user, sense: c"view".as_ptr(), strength: 0.25, height_m: 3.0 };
    ok(unsafe { mien_game_set_percepts(game, ada, &percept, size_of_val(&percept), 1) });
    advance(game, 0.5);
    assert_eq!(["user_in_view", "user_clarity", "user_elevation"].map(|it| value(game, ada, it)), [1.0, 0.25, 3.0]);
    ok(mien_game_clear_percepts(game, ada));
    advance(game, 0.5);
    assert_eq!(value(game, ada, "user_in_view"), 0.0);
}

#[test]
fn noises_and_things_reach_those_whom_the_spot_filter_allows() {
    unsafe extern "C" fn all_but(deaf: *mut c_void, sighting: *const mien_spot_sighting) -> bool {
        let it = unsafe { *sighting };
        let is_as_sent =
            it.position_m == [5.0, 6.0] && it.through_walls && unsafe { CStr::from_ptr(it.sense) } == c"hearing";
        is_as_sent && it.observer != unsafe { *deaf.cast::<mien_character>() }
    }
    let (game, mut people) = pair(packed(MANIFEST));
    let heard = move |seconds| {
        advance(game, seconds);
        people.map(|who| value(game, who, "heard"))
    };
    ok(unsafe { mien_game_set_spot_filter(game, Some(all_but), (&raw mut people[1]).cast()) });
    ok(unsafe { mien_game_send_event_at(game, c"noise".as_ptr(), 5.0, 6.0, MIEN_NOBODY, 3.0) });
    assert_eq!(heard(0.5), [3.0, 0.0]);
    ok(unsafe { mien_game_place_thing(game, c"clock".as_ptr(), c"noise".as_ptr(), 5.0, 6.0) });
    assert_eq!(heard(1.0), [4.0, 0.0]);
    ok(unsafe { mien_game_remove_thing(game, c"clock".as_ptr()) });
    ok(unsafe { mien_game_set_spot_filter(game, None, null_mut()) });
    ok(unsafe { mien_game_send_event_at(game, c"noise".as_ptr(), 5.0, 6.0, MIEN_NOBODY, 3.0) });
    assert_eq!(heard(1.0), [7.0, 3.0]);
}

#[test]
fn a_sighting_says_whether_its_sense_passes_through_walls() {
    unsafe extern "C" fn note(seen: *mut c_void, sighting: *const mien_sighting) -> bool {
        unsafe { (*seen.cast::<Vec<_>>()).push((text((*sighting).sense), (*sighting).through_walls)) };
        true
    }
    let (game, mut seen) = (pair(packed(MANIFEST)).0, Vec::<(Option<String>, bool)>::new());
    ok(unsafe { mien_game_set_sense_filter(game, Some(note), (&raw mut seen).cast()) });
    advance(game, 0.5);
    assert!(seen.contains(&(Some("view".into()), false)) && seen.contains(&(Some("hearing".into()), true)), "{seen:?}");
}

#[test]
fn saved_characters_come_back_and_say_what_they_have_lost() {
    let (game, people) = pair(packed(MANIFEST));
    people.into_iter().for_each(|who| ok(unsafe { mien_game_set_fact(game, who, c"heard".as_ptr(), 5.0) }));
    ok(unsafe {
        mien_game_set_pair_fact(game, people[0], got(|out| mien_game_user(game, out)), c"debt".as_ptr(), 1.0)
    });
    advance(game, 0.1);
    let saved = people.map(|who| {
        let mut length = 0;
        (got(|out| unsafe { mien_game_save_character(game, who, out, &mut length) }), length)
    });
    assert_eq!(unsafe { mien_game_restore_character(game, saved[0].0, saved[0].1, &mut 0) }, MIEN_ERROR_INVALID);

    let other = got(|out| unsafe { mien_game_new(packed(&MANIFEST.replace("debt", "favour")), 2, null(), out) });
    let ada = got(|out| unsafe { mien_game_restore_character(other, saved[0].0, saved[0].1, out) });
    let losses = listed(|first, most, count| unsafe { mien_game_losses(other, first, most, count) });
    assert!(losses.into_iter().filter_map(text).collect::<String>().contains("debt"));
    advance(other, 0.1);
    assert_eq!(text(got(|out| unsafe { mien_game_name(other, ada, out) })).unwrap(), "Ada");
    assert_eq!(text(got(|out| unsafe { mien_game_character_type(other, ada, out) })).unwrap(), "citizen");
    assert_eq!(value(other, ada, "heard"), 5.0);
}

#[test]
fn a_compiled_expression_survives_a_reload_and_is_stale_once_freed() {
    let (game, [ada, _]) = pair(packed(MANIFEST));
    assert_eq!(unsafe { mien_game_compile(game, c"heard +".as_ptr(), &mut null_mut()) }, MIEN_ERROR_INVALID);
    let expression = got(|out| unsafe { mien_game_compile(game, c"heard + 1".as_ptr(), out) });
    ok(unsafe { mien_game_set_fact(game, ada, c"heard".as_ptr(), 5.0) });
    ok(mien_game_reload(game, packed(&MANIFEST.replace(r#""debt""#, r#""age": {"scope": "character"}, "debt""#))));
    advance(game, 0.1);
    assert_eq!(got(|out| unsafe { mien_game_evaluate(game, ada, expression, out) }), 6.0);
    ok(mien_expression_free(expression));
    let statuses =
        [expression, game.cast(), null_mut()].map(|it| unsafe { mien_game_evaluate(game, ada, it, &mut 0.0) });
    assert_eq!(statuses, [MIEN_ERROR_STALE, MIEN_ERROR_STALE, MIEN_ERROR_NULL]);
}

#[test]
fn a_crowd_decides_the_same_on_any_threads() {
    unsafe extern "C" fn backwards(jobs: *mut c_void, count: usize, job: mien_job, batch: *mut c_void) {
        unsafe { *jobs.cast::<usize>() += count };
        let (job, batch) = (job.expect("a job"), batch.expose_provenance());
        let run = move |index| unsafe { job(std::ptr::with_exposed_provenance_mut(batch), index) };
        std::thread::spawn(move || (0..count).rev().for_each(run)).join().expect("no panic");
    }
    let (project, mut jobs) = (load("square"), 0_usize);
    let ways: [(i32, mien_parallel_for); 3] =
        [(MIEN_THREADS_OWN, None), (MIEN_THREADS_CALLER, None), (MIEN_THREADS_GAME, Some(backwards))];
    let traces = ways.map(|(threads, parallel_for)| {
        let game = pair(project).0;
        ok(unsafe { mien_game_set_threads(game, threads, parallel_for, (&raw mut jobs).cast()) });
        let placed = |index: u16| mien_placement {
            character: got(|out| unsafe {
                mien_game_add(game, c(index.to_string()).as_ptr(), c"citizen".as_ptr(), out)
            }),
            position_m: [f64::from(index % 30) * 3.0, f64::from(index / 30) * 3.0],
            facing_deg: f64::from(index),
        };
        let crowd: Vec<_> = (0..600).map(placed).collect();
        ok(unsafe { mien_game_place_all(game, crowd.as_ptr(), size_of::<mien_placement>(), crowd.len()) });
        advance(game, 0.5);
        text(got(|out| unsafe { mien_game_trace(game, out) })).unwrap()
    });
    assert!(jobs > 0 && traces[0].lines().count() > 600 && traces[0] == traces[1] && traces[0] == traces[2]);

    let wrong: [(i32, mien_parallel_for); 3] =
        [(MIEN_THREADS_GAME, None), (MIEN_THREADS_OWN, Some(backwards)), (3, None)];
    let statuses = wrong
        .map(|(threads, function)| unsafe { mien_game_set_threads(pair(project).0, threads, function, null_mut()) });
    assert_eq!(statuses, [MIEN_ERROR_NULL, MIEN_ERROR_INVALID, MIEN_ERROR_INVALID]);
}

#[test]
fn a_project_lists_what_it_does_in_rust() {
    let (first, ours) = (load("nightwatch"), Project::load(shipped("nightwatch")).unwrap());
    let project = got(|out| unsafe { mien_project_with_folder(first, c"elsewhere".as_ptr(), out) });
    ok(mien_project_free(first));
    let kinds: [(i32, Vec<_>); 9] = [
        (MIEN_NAMES_CHARACTERS, ours.characters().collect()),
        (MIEN_NAMES_SCENARIOS, ours.scenarios().collect()),
        (MIEN_NAMES_BEHAVIOURS, ours.behaviours().collect()),
        (MIEN_NAMES_GOALS, ours.goals().collect()),
        (MIEN_NAMES_EVENTS, ours.events().collect()),
        (MIEN_NAMES_PLACES, ours.places().collect()),
        (MIEN_NAMES_SENSES, ours.senses().collect()),
        (MIEN_NAMES_ACTIONS, ours.actions().collect()),
        (MIEN_NAMES_TRAITS, ours.traits().collect()),
    ];
    for (kind, names) in kinds {
        let theirs = listed(|first, most, count| unsafe { mien_project_names(project, kind, first, most, count) });
        assert!(!names.is_empty() && theirs.into_iter().filter_map(text).eq(names));
    }
    assert_eq!(unsafe { mien_project_names(project, 9, null_mut(), 0, &mut 0) }, MIEN_ERROR_INVALID);
    let results =
        listed(|first, most, count| unsafe { mien_project_results(project, c"arrest".as_ptr(), first, most, count) });
    assert!(results.into_iter().filter_map(text).eq(["held", "slipped"]));
    let openness = got(|out| unsafe { mien_project_trait_of(project, c"guard".as_ptr(), c"openness".as_ptr(), out) });
    assert_eq!(Ok(openness), ours.trait_of("guard", "openness"));
}

#[test]
fn the_nearest_place_is_found_if_the_scenario_has_one() {
    let found = |scenario| {
        let game = got(|out| unsafe { mien_game_new(load("nightwatch"), 1, scenario, out) });
        let (user, mut east, mut south) = (got(|out| unsafe { mien_game_user(game, out) }), 7.0, 7.0);
        ok(mien_game_place(game, user, 35.0, 14.0, 0.0));
        (
            got(|out| unsafe { mien_game_find_place(game, user, c"decoy".as_ptr(), out, &mut east, &mut south) }),
            east,
            south,
        )
    };
    assert_eq!([c"yard".as_ptr(), null()].map(found), [(true, 37.5, 14.0), (false, 0.0, 0.0)]);
}

#[test]
fn a_streamed_flight_is_on_disk_while_it_runs_and_has_the_walls() {
    let folder = tempfile::tempdir().unwrap();
    let length_with = |count: u16| {
        let (game, path) = (pair(load("square")).0, folder.path().join(format!("{count}.mienrec")));
        let wall = |index| mien_wall { from_m: [f64::from(index).sqrt(), 0.0], to_m: [0.0, f64::from(index).sin()] };
        let walls: Vec<_> = (0..count).map(wall).collect();
        ok(unsafe { mien_game_stream_flight(game, c(&path).as_ptr()) });
        ok(unsafe { mien_game_show_walls(game, walls.as_ptr(), size_of::<mien_wall>(), walls.len()) });
        advance(game, 1.0);
        let mut files = folder.path().read_dir().unwrap().map(Result::unwrap);
        let partial = files.find(|file| file.file_name().to_string_lossy().contains("partial"));
        assert!(partial.unwrap().metadata().unwrap().len() > 0);
        ok(mien_game_stop_streaming_flight(game));
        path.metadata().unwrap().len()
    };
    assert!(length_with(0) + 1000 < length_with(1000));
}
