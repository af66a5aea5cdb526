//! Wrong calls get error codes.

use std::collections::BTreeSet;
use std::ffi::{c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::ptr::{null, null_mut};

use mien::mien_status::*;
use mien::*;

use crate::support::{c, got, listed, load, message, ok, pair, text};

/// What a call is given. A test spoils one sort at a time.
#[derive(Clone, Copy)]
struct Given {
    game: *mut mien_game,
    who: mien_character,
    text: *const c_char,
    out: *mut c_void,
}

/// Every function that takes a game, with which of `who`, `text` and `out` it needs.
type Call = (&'static str, &'static str, fn(Given) -> mien_status);

macro_rules! calls {
    ($given:ident; $($function:ident($($argument:expr),*) needs $needs:literal,)*) => {
        #[allow(unused_unsafe)]
        const CALLS: &[Call] = &[$((stringify!($function), $needs, |$given| unsafe { $function($given.game, $($argument),*) })),*];
    };
}

calls! { g;
    mien_game_add(g.text, g.text, g.out.cast()) needs "text out",
    mien_game_remove(g.who) needs "who",
    mien_game_user(g.out.cast()) needs "out",
    mien_game_find(g.text, g.out.cast()) needs "text out",
    mien_game_name(g.who, g.out.cast()) needs "who out",
    mien_game_characters(g.out.cast(), 1, g.out.cast()) needs "out",
    mien_game_reload(null()) needs "",
    mien_game_advance(0.0, g.out.cast()) needs "",
    mien_game_ticks(g.out.cast()) needs "out",
    mien_game_place(g.who, 0.0, 0.0, 0.0) needs "who",
    mien_game_set_seated(g.who, true) needs "who",
    mien_game_set_detail(g.who, MIEN_DETAIL_FULL) needs "who",
    mien_game_set_places(g.who, &g.text, 1) needs "text",
    mien_game_touch(g.who, g.who) needs "who",
    mien_game_send_event(g.text, g.who, g.who, 1.0) needs "text",
    mien_game_set_fact(g.who, g.text, 1.0) needs "text",
    mien_game_set_trait(g.who, g.text, 1.0) needs "text",
    mien_game_load_profile(g.who, g.text) needs "who text",
    mien_game_unload_profile(g.who, g.text) needs "who text",
    mien_game_say(g.text, g.who) needs "text",
    mien_game_answer(g.who, 0) needs "who",
    mien_game_finish(g.who, 1) needs "who",
    mien_game_fail(g.who, 1) needs "who",
    mien_game_step(g.who, g.out.cast(), 8) needs "who out",
    mien_game_choice(g.who, 0, g.out.cast()) needs "who out",
    mien_game_bearing(g.who, g.out.cast(), 8) needs "who out",
    mien_game_events(g.out.cast(), 8, 1, g.out.cast()) needs "out",
    mien_game_trace(g.out.cast()) needs "out",
    mien_game_value(g.who, g.text, g.out.cast()) needs "who text out",
    mien_game_weights(g.who, g.out.cast(), 8, 1, g.out.cast()) needs "who out",
    mien_game_pose(g.who, g.out.cast(), 8, g.out.cast(), 1) needs "who out",
    mien_game_set_sense_filter(None, g.out) needs "",
    mien_game_save(g.out.cast(), g.out.cast()) needs "out",
    mien_game_restore(g.out.cast(), 1) needs "out",
    mien_game_listen(g.text) needs "text",
    mien_game_stop_listening() needs "",
    mien_game_is_attached(g.out.cast()) needs "out",
    mien_game_paused(g.out.cast()) needs "out",
    mien_game_keep_flight(1.0) needs "",
    mien_game_save_flight(g.text) needs "text",
    mien_game_save_flight_when(g.text, g.text) needs "text",
    mien_game_saved_flight(g.out.cast()) needs "out",
    mien_game_stream_flight(g.text) needs "text",
    mien_game_stop_streaming_flight() needs "",
    mien_game_character_type(g.who, g.out.cast()) needs "who out",
    mien_game_place_all(&mien_placement { character: g.who, position_m: [9.0; 2], facing_deg: 0.0 }, 32, 1) needs "who",
    mien_game_set_thought_interval(g.who, 1.0) needs "who",
    mien_game_steps(&g.who, 1, g.out.cast(), 8) needs "who out",
    mien_game_bearings(&g.who, 1, g.out.cast(), 8) needs "who out",
    mien_game_changed_steps(g.out.cast(), 1, g.out.cast()) needs "out",
    mien_game_lines(g.out.cast(), 8, 1, g.out.cast()) needs "out",
    mien_game_find_place(g.who, g.text, g.out.cast(), g.out.cast(), g.out.cast()) needs "who text out",
    mien_game_arguments(g.who, g.out.cast(), 8, 1, g.out.cast()) needs "who out",
    mien_game_finish_with(g.who, 1, g.text) needs "who text",
    mien_game_fail_with(g.who, 1, g.text) needs "who text",
    mien_game_use_stand_in(g.who, 1) needs "who",
    mien_game_perform(g.who, g.text, null(), 0) needs "text",
    mien_game_take_goal(g.who, g.text, null(), 0) needs "who text",
    mien_game_drop_goal(g.who, g.text) needs "text",
    mien_game_suspend(g.who) needs "who",
    mien_game_resume(g.who) needs "who",
    mien_game_is_suspended(g.who, g.out.cast()) needs "who out",
    mien_game_set_feeling(g.who, g.text, MIEN_NOBODY, 1.0) needs "who text",
    mien_game_set_pair_fact(g.who, g.who, g.text, 1.0) needs "text",
    mien_game_compile(g.text, g.out.cast()) needs "text out",
    mien_game_evaluate(g.who, null(), g.out.cast()) needs "out",
    mien_game_smooth_pose(g.who, g.out.cast(), 8, g.out.cast(), 1) needs "who out",
    mien_game_set_spot_filter(None, g.out) needs "",
    mien_game_set_percepts(g.who, &mien_percept { other: g.who, sense: g.text, strength: 1.0, height_m: 0.0 }, 32, 1) needs "text",
    mien_game_clear_percepts(g.who) needs "who",
    mien_game_send_event_at(g.text, 0.0, 0.0, g.who, 1.0) needs "text",
    mien_game_place_thing(g.text, g.text, 0.0, 0.0) needs "text",
    mien_game_remove_thing(g.text) needs "text",
    mien_game_show_walls(g.out.cast(), 32, 1) needs "out",
    mien_game_save_character(g.who, g.out.cast(), g.out.cast()) needs "who out",
    mien_game_restore_character(g.out.cast(), 1, g.out.cast()) needs "out",
    mien_game_losses(g.out.cast(), 1, g.out.cast()) needs "out",
    mien_game_set_threads(MIEN_THREADS_CALLER, None, g.out) needs "",
}

const NOT_UTF8: *const c_char = c"Zo\xeb".as_ptr();

fn saved(game: *mut mien_game) -> Vec<u8> {
    let mut length = 0;
    let bytes = got(|out| unsafe { mien_game_save(game, out, &mut length) });
    unsafe { std::slice::from_raw_parts(bytes, length) }.to_vec()
}

/// Each call that needs that sort is refused, and leaves the game and its output as they were.
#[track_caller]
fn assert_refused(sort: &str, status: mien_status, spoil: impl Fn(Given) -> Given) {
    let ((game, [who, _]), mut room) = (pair(load("square")), [7_u64; 8]);
    let (before, given) =
        (saved(game), spoil(Given { game, who, text: c"joy".as_ptr(), out: room.as_mut_ptr().cast() }));
    for (name, _, call) in CALLS.iter().filter(|(_, needs, _)| needs.contains(sort)) {
        assert_eq!(call(given), status, "{name}: {}", message());
        assert_eq!(room, [7; 8], "{name}");
    }
    assert!(saved(game) == before);
}

#[test]
fn the_calls_here_are_all_that_the_header_has() {
    let header = include_str!("../../include/mien.h").lines();
    let names = header.filter_map(|line| line.strip_prefix("mien_status ")?.split('(').next());
    let names =
        names.filter(|name| name.starts_with("mien_game_") && !["mien_game_new", "mien_game_free"].contains(name));
    assert_eq!(names.collect::<BTreeSet<_>>(), CALLS.iter().map(|(name, ..)| *name).collect());
}

#[test]
fn null_pointers_are_refused() {
    assert_refused("", MIEN_ERROR_NULL, |given| Given { game: null_mut(), ..given });
    assert_refused("text", MIEN_ERROR_NULL, |given| Given { text: null(), ..given });
    assert_refused("out", MIEN_ERROR_NULL, |given| Given { out: null_mut(), ..given });
    assert_eq!(message(), "`losses` is null. Give a pointer.");

    let (project, mut out) = (load("square"), MaybeUninit::<usize>::uninit());
    let out = out.as_mut_ptr();
    let statuses = unsafe {
        [
            mien_project_load(null(), out.cast()),
            mien_project_load(c".".as_ptr(), null_mut()),
            mien_project_from_files(null(), null(), 1, out.cast()),
            mien_project_from_files(&c"mien.json".as_ptr(), &null(), 1, out.cast()),
            mien_project_warnings(null(), out.cast()),
            mien_project_warnings(project, null_mut()),
            mien_game_new(null(), 1, null(), out.cast()),
            mien_game_new(project, 1, null(), null_mut()),
            mien_game_reload(pair(project).0, null()),
            mien_project_from_bytes(&c"mien.json".as_ptr(), &null(), &1, 1, out.cast()),
            mien_project_from_bytes(&c"mien.json".as_ptr(), &b"{}".as_ptr(), null(), 1, out.cast()),
            mien_project_with_folder(project, null(), out.cast()),
            mien_project_with_folder(project, c".".as_ptr(), null_mut()),
            mien_project_names(project, MIEN_NAMES_GOALS, null_mut(), 1, out),
            mien_project_results(project, null(), null_mut(), 0, out),
            mien_project_trait_of(project, c"citizen".as_ptr(), null(), out.cast()),
            mien_skeleton(null_mut(), 8, 1, out),
            mien_skeleton(null_mut(), 8, 0, null_mut()),
        ]
    };
    assert_eq!(statuses, [MIEN_ERROR_NULL; 18]);
    assert_eq!(
        [mien_game_free(null_mut()), mien_project_free(null_mut()), mien_expression_free(null_mut())],
        [MIEN_OK; 3]
    );
}

#[test]
fn stale_handles_are_refused_though_others_have_taken_their_place() {
    let project = load("square");
    let (freed, [stranger, _]) = pair(project);
    ok(mien_game_free(freed));
    for game in
        [freed, project.cast(), std::ptr::without_provenance_mut(usize::MAX), c"game".as_ptr().cast_mut().cast()]
    {
        assert_refused("", MIEN_ERROR_STALE, |given| Given { game, ..given });
        assert_eq!(mien_game_free(game), MIEN_ERROR_STALE);
    }
    for who in [stranger, MIEN_NOBODY, u64::MAX] {
        assert_refused("who", MIEN_ERROR_STALE, |given| Given { who, ..given });
    }

    let (game, [ada, _]) = pair(project);
    ok(mien_game_remove(game, ada));
    ok(mien_project_free(project));
    load("square");
    got(|out| unsafe { mien_game_add(game, c"Ada".as_ptr(), c"citizen".as_ptr(), out) });
    let statuses = unsafe {
        [
            mien_game_place(game, ada, 0.0, 0.0, 0.0),
            mien_game_set_places(game, ada, null(), 0),
            mien_game_send_event(game, c"bell".as_ptr(), ada, MIEN_NOBODY, 1.0),
            mien_game_set_fact(game, ada, c"last_met".as_ptr(), 1.0),
            mien_game_set_trait(game, ada, c"openness".as_ptr(), 1.0),
            mien_game_reload(game, project),
            mien_game_new(project, 1, null(), &mut null_mut()),
            mien_project_warnings(project, &mut null()),
            mien_game_perform(game, ada, c"greet".as_ptr(), null(), 0),
            mien_game_set_percepts(game, ada, null(), 0, 0),
            mien_project_with_folder(project, c".".as_ptr(), &mut null_mut()),
            mien_project_names(project, MIEN_NAMES_GOALS, null_mut(), 0, &mut 0),
            mien_project_results(project, c"arrest".as_ptr(), null_mut(), 0, &mut 0),
            mien_project_trait_of(project, c"citizen".as_ptr(), c"openness".as_ptr(), &mut 0.0),
            mien_project_free(project),
        ]
    };
    assert_eq!(statuses, [MIEN_ERROR_STALE; 15]);
    assert_eq!(message(), "That project has been freed, or never was one. Make another.");
}

#[test]
fn text_that_is_not_utf8_is_refused() {
    assert_refused("text", MIEN_ERROR_UTF8, |given| Given { text: NOT_UTF8, ..given });
    let statuses = unsafe {
        [
            mien_project_load(NOT_UTF8, &mut null_mut()),
            mien_game_new(load("square"), 1, NOT_UTF8, &mut null_mut()),
            mien_project_from_files(
                [c"a".as_ptr(); 2].as_ptr(),
                [c"{}".as_ptr(), NOT_UTF8].as_ptr(),
                2,
                &mut null_mut(),
            ),
        ]
    };
    assert_eq!(statuses, [MIEN_ERROR_UTF8; 3]);
    assert_eq!(message(), "`texts[1]` is not UTF-8 from its byte 2. Convert it first.");
}

#[test]
fn each_sort_of_fault_has_its_code_and_each_thread_its_message() {
    let ((game, [ada, _]), folder) = (pair(load("square")), tempfile::tempdir().unwrap());
    ok(mien_game_keep_flight(game, 1.0));
    unsafe {
        assert_eq!(mien_project_load(c(folder.path().join("none")).as_ptr(), &mut null_mut()), MIEN_ERROR_PROJECT);
        assert_eq!(mien_game_advance(game, f64::NAN, null_mut()), MIEN_ERROR_INVALID);
        assert_eq!(mien_game_choice(game, ada, 0, &mut null()), MIEN_ERROR_INVALID);
        assert_eq!(mien_game_restore(game, b"x".as_ptr(), usize::MAX), MIEN_ERROR_INVALID);
        assert_eq!(mien_game_restore(game, null(), 0), MIEN_ERROR_SAVED_GAME);
        assert_eq!(mien_game_save_flight(game, c(folder.path()).as_ptr()), MIEN_ERROR_IO);
        assert_eq!(mien_game_load_profile(game, ada, c"angy".as_ptr()), MIEN_ERROR_UNKNOWN_NAME);
    }
    assert_eq!(std::thread::spawn(message).join().unwrap(), "");
    assert!(message().contains(r#"Did you mean "angry"?"#), "{}", message());
}

#[test]
fn an_older_or_a_newer_struct_gets_just_its_own_size() {
    let (game, [ada, _]) = pair(load("square"));
    let (words, id) =
        (size_of::<mien_step>() / 8, got(|out| unsafe { mien_game_step(game, ada, out, size_of::<mien_step>()) }).id);
    let written = |words: usize| {
        let mut room = [7_u64; 32];
        ok(unsafe { mien_game_step(game, ada, room.as_mut_ptr().cast(), 8 * words) });
        room
    };
    assert_eq!(written(1)[..2], [id, 7]);
    assert_eq!((written(words + 2)[0], &written(words + 2)[words..words + 3]), (id, &[0, 0, 7][..]));

    let mut names = [[7_u8; 6]; 3];
    assert_eq!(got(|count| unsafe { mien_skeleton(names.as_mut_ptr().cast(), 6, 2, count) }), 19);
    assert_eq!(names, [*b"hips\0\0", *b"spine\0", [7; 6]]);
    assert_eq!(unsafe { mien_game_step(game, ada, names.as_mut_ptr().cast(), 0) }, MIEN_ERROR_INVALID);
}

#[test]
fn a_struct_that_is_passed_in_may_be_newer_but_not_too_small() {
    let (game, [ada, bo]) = pair(load("square"));
    let place = |words: &[u64], size, count| unsafe { mien_game_place_all(game, words.as_ptr().cast(), size, count) };
    let (far, before) = (50_f64.to_bits(), saved(game));
    assert_eq!(place(&[ada, far, 0], 24, 1), MIEN_ERROR_INVALID);
    assert_eq!(place(&[ada, far, 0, 0], 0, 1), MIEN_ERROR_INVALID);
    assert_eq!(place(&[ada, far, 0, 0], 32, usize::MAX), MIEN_ERROR_INVALID);
    assert_eq!(place(&[ada, far, 0, 0, 77, 0, 0, 0], 32, 2), MIEN_ERROR_STALE);
    assert_eq!(place(&[ada, far, 0, 0, 0, bo, 0, 0, 0, 1], 40, 2), MIEN_ERROR_INVALID);
    assert!(message().contains("newer library") && saved(game) == before);
    ok(place(&[ada, far, 0, 0, 0, bo, far, 0, 0, 0], 40, 2));
    let placed = saved(game);
    [ada, bo].into_iter().for_each(|who| ok(mien_game_place(game, who, 50.0, 0.0, 0.0)));
    assert!(placed != before && placed == saved(game));
}

#[test]
fn one_stale_character_among_many_leaves_the_output_unwritten() {
    let ((game, [ada, _]), mut room) = (pair(load("square")), [7_u64; 2]);
    let (both, out) = ([ada, MIEN_NOBODY], room.as_mut_ptr());
    assert_eq!(unsafe { mien_game_steps(game, both.as_ptr(), 2, out.cast(), 8) }, MIEN_ERROR_STALE);
    assert_eq!(unsafe { mien_game_bearings(game, both.as_ptr(), 2, out.cast(), 8) }, MIEN_ERROR_STALE);
    assert_eq!(room, [7; 2]);
}

/// Programs that were compiled against the first header rely on these.
#[test]
fn structs_have_grown_only_at_their_ends() {
    assert_eq!([offset_of!(mien_step, target_spot_m), offset_of!(mien_step, game_action)], [96, 112]);
    assert_eq!([offset_of!(mien_bone, offset_m), offset_of!(mien_bone, humanoid)], [36, 48]);
    assert_eq!([offset_of!(mien_sighting, sense), offset_of!(mien_sighting, through_walls)], [16, 24]);
}

#[test]
fn a_filter_cannot_enter_or_free_its_own_game_but_can_use_another() {
    struct Seen {
        given: Given,
        other: *mut mien_game,
        statuses: Vec<mien_status>,
        ticks_of_other: u64,
    }
    unsafe extern "C" fn meddle(seen: *mut c_void, _: *const mien_sighting) -> bool {
        let seen = unsafe { &mut *seen.cast::<Seen>() };
        seen.statuses.extend(CALLS.iter().map(|(.., call)| call(seen.given)).chain([mien_game_free(seen.given.game)]));
        unsafe { mien_game_ticks(seen.other, &mut seen.ticks_of_other) == MIEN_OK }
    }
    let project = load("square");
    let (game, [who, _]) = pair(project);
    let given = Given { game, who, text: null(), out: null_mut() };
    let mut seen = Seen { given, other: pair(project).0, statuses: Vec::new(), ticks_of_other: 0 };
    ok(unsafe { mien_game_set_sense_filter(game, Some(meddle), (&raw mut seen).cast()) });
    ok(unsafe { mien_game_advance(game, 0.2, null_mut()) });
    assert!(seen.ticks_of_other == 1 && seen.statuses.iter().all(|&status| status == MIEN_ERROR_BUSY));
    ok(mien_game_free(game));
}

#[test]
fn threads_take_turns_on_one_game() {
    let game = pair(load("square")).0;
    std::thread::scope(|scope| {
        for (thread, game) in [game.addr(); 4].into_iter().enumerate() {
            scope.spawn(move || {
                let game = std::ptr::without_provenance_mut(game);
                got(|out| unsafe { mien_game_add(game, c(format!("P{thread}")).as_ptr(), c"citizen".as_ptr(), out) });
                (0..100).for_each(|_| ok(unsafe { mien_game_advance(game, 1.0 / 30.0, null_mut()) }));
            });
        }
    });
    assert_eq!(got(|out| unsafe { mien_game_ticks(game, out) }), 401);
    let everyone = listed(|first, capacity, count| unsafe { mien_game_characters(game, first, capacity, count) });
    let names = everyone.into_iter().filter_map(|who| text(got(|out| unsafe { mien_game_name(game, who, out) })));
    assert_eq!(names.collect::<Vec<_>>(), ["Ada", "Bo", "P0", "P1", "P2", "P3"]);
}
