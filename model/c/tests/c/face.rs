//! The library does and says just what the Rust face does.

use std::collections::BTreeSet;
use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use mien::*;
use mien_model::host::{Action, Character, Detail, Game, Options, Project, Target, skeleton};

use crate::support::{c, got, listed, load, ok, pair, shipped, text};

/// One game twice over. Each person is the same in both.
struct Twins {
    rust: Game,
    game: *mut mien_game,
    people: Vec<(Character, mien_character)>,
}

impl Twins {
    fn new(project: &str, scenario: &str, cast: &[&str]) -> Self {
        let options = Options::seeded(3).in_scenario(scenario);
        let mut rust = Game::new(&Project::load(shipped(project)).expect("a project"), &options).expect("a game");
        let game = got(|out| unsafe { mien_game_new(load(project), 3, c(scenario).as_ptr(), out) });
        let mut people = vec![(rust.user(), got(|out| unsafe { mien_game_user(game, out) }))];
        for (index, character) in cast.iter().enumerate() {
            let name = format!("Zoë {index}");
            let added = got(|out| unsafe { mien_game_add(game, c(&name).as_ptr(), c(character).as_ptr(), out) });
            assert_eq!(got(|out| unsafe { mien_game_find(game, c(&name).as_ptr(), out) }), added);
            people.push((rust.add(&name, character).expect("a character"), added));
        }
        for (index, &(ours, theirs)) in people.iter().enumerate() {
            let (east, south, facing) =
                (20.0 + (index % 2) as f64 * 1.5, 22.0 + index as f64 * 0.4, 180.0 * index as f64);
            rust.place(ours, [east, south], facing).expect("a place");
            ok(mien_game_place(game, theirs, east, south, facing));
        }
        Self { rust, game, people }
    }

    fn twin(&self, character: Option<Character>) -> mien_character {
        self.people.iter().find(|(ours, _)| Some(*ours) == character).map_or(MIEN_NOBODY, |(_, theirs)| *theirs)
    }

    /// Runs both, compares all that can be read, and ends every walk at once. Gives the actions that were asked for.
    fn play(&mut self, seconds: u32) -> BTreeSet<String> {
        let (game, mut actions) = (self.game, BTreeSet::new());
        for _ in 0..seconds * 5 {
            assert_eq!(Ok(got(|out| unsafe { mien_game_advance(game, 0.2, out) })), self.rust.advance(0.2));
            let trace = text(got(|out| unsafe { mien_game_trace(game, out) })).expect("a trace");
            assert_eq!(trace.lines().collect::<Vec<_>>(), self.rust.trace().collect::<Vec<_>>());
            let events = listed(|first, most, count| unsafe {
                mien_game_events(game, first, size_of::<mien_event>(), most, count)
            });
            let ours = self
                .rust
                .events()
                .map(|e| (Some(e.name.to_owned()), self.twin(e.actor), self.twin(e.target), e.strength));
            assert!(events.iter().map(|e| (text(e.name), e.actor, e.target, e.strength)).eq(ours));
            self.compare_bulk();
            for (ours, theirs) in self.people.clone() {
                self.compare_bearings(ours, theirs);
                self.compare_bodies(ours, theirs);
                actions.extend(self.compare_steps(ours, theirs));
            }
        }
        actions
    }

    fn compare_bulk(&self) {
        let game = self.game;
        let changed = listed(|first, most, count| unsafe { mien_game_changed_steps(game, first, most, count) });
        assert!(changed.into_iter().eq(self.rust.changed_steps().iter().map(|&ours| self.twin(Some(ours)))));
        let lines =
            listed(|first, most, count| unsafe { mien_game_lines(game, first, size_of::<mien_line>(), most, count) });
        let ours =
            self.rust.lines().map(|it| (self.twin(Some(it.speaker)), Some(it.text.to_owned()), Some(it.id.to_owned())));
        assert!(lines.iter().map(|line| (line.speaker, text(line.text), text(line.id))).eq(ours));

        let all: Vec<_> = self.people.iter().map(|(_, theirs)| *theirs).collect();
        let (mut steps, mut bearings) = (Vec::with_capacity(all.len()), Vec::with_capacity(all.len()));
        unsafe {
            ok(mien_game_steps(game, all.as_ptr(), all.len(), steps.as_mut_ptr(), size_of::<mien_step>()));
            ok(mien_game_bearings(game, all.as_ptr(), all.len(), bearings.as_mut_ptr(), size_of::<mien_bearing>()));
            steps.set_len(all.len());
            bearings.set_len(all.len());
        }
        for (index, who) in all.into_iter().enumerate() {
            let step = got(|out| unsafe { mien_game_step(game, who, out, size_of::<mien_step>()) });
            let bearing = got(|out| unsafe { mien_game_bearing(game, who, out, size_of::<mien_bearing>()) });
            assert_eq!(format!("{:?}", (step, bearing)), format!("{:?}", (steps[index], bearings[index])));
        }
    }

    fn compare_steps(&mut self, character: Character, twin: mien_character) -> Option<String> {
        let game = self.game;
        let theirs = got(|out| unsafe { mien_game_step(game, twin, out, size_of::<mien_step>()) });
        let Some(ours) = self.rust.step(character).expect("a character") else {
            assert_eq!((theirs.id, theirs.action, theirs.behaviour), (0, mien_action::MIEN_ACTION_NONE, null()));
            return None;
        };
        let action = format!("{:?}", ours.action);
        assert_eq!(format!("{:?}", theirs.action).replace('_', ""), format!("MIENACTION{}", action.to_uppercase()));
        assert_eq!(
            (theirs.id, theirs.is_timed, theirs.seconds, theirs.distance_m),
            (ours.id.to_bits(), ours.action.is_timed(), ours.seconds, ours.distance_m)
        );
        let (target, place, group) = match ours.target {
            Some(Target::Character(other)) => (Some(other), None, None),
            Some(Target::Place(name)) => (None, Some(name), None),
            Some(Target::Group(name)) => (None, None, Some(name)),
            _ => (None, None, None),
        };
        let texts =
            [theirs.behaviour, theirs.animation, theirs.line, theirs.target_place, theirs.target_group].map(text);
        assert_eq!(
            texts.each_ref().map(Option::as_deref),
            [Some(ours.behaviour), ours.animation, ours.line, place, group]
        );
        let choices =
            (0..theirs.choice_count).map(|index| got(|out| unsafe { mien_game_choice(game, twin, index, out) }));
        assert!(choices.filter_map(text).eq(ours.choices()) && theirs.target == self.twin(target));

        let (id, asks) = (ours.id, ours.action == Action::Ask);
        let (done, status) = match (theirs.is_timed, theirs.id % 7) {
            _ if asks => (self.rust.answer(character, 1), mien_game_answer(game, twin, 1)),
            (true, _) => return Some(action),
            (false, 0) => (self.rust.fail(character, id), mien_game_fail(game, twin, theirs.id)),
            (false, _) => (self.rust.finish(character, id), mien_game_finish(game, twin, theirs.id)),
        };
        done.map(|()| ok(status)).expect("an end");
        Some(action)
    }

    fn compare_bearings(&self, character: Character, twin: mien_character) {
        let theirs = got(|out| unsafe { mien_game_bearing(self.game, twin, out, size_of::<mien_bearing>()) });
        let ours = self.rust.bearing(character).expect("a character");
        assert_eq!(
            [theirs.speed_m_per_s, theirs.animation_speed, theirs.personal_distance_m, theirs.approach],
            [ours.speed_m_per_s, ours.animation_speed, ours.personal_distance_m, ours.approach]
        );
        assert_eq!(
            (theirs.gaze, theirs.conversation.checked_sub(1), theirs.is_talking, text(theirs.line).as_deref()),
            (self.twin(ours.gaze), ours.conversation, ours.is_talking, ours.line)
        );
    }

    fn compare_bodies(&self, character: Character, twin: mien_character) {
        let (game, mut turns) = (self.game, [mien_quaternion { x: 0.0, y: 0.0, z: 0.0, w: 0.0 }; 19]);
        let theirs =
            got(|out| unsafe { mien_game_pose(game, twin, out, size_of::<mien_pose>(), turns.as_mut_ptr(), 19) });
        let ours = self.rust.pose(character).expect("a character");
        assert_eq!(turns.map(|mien_quaternion { x, y, z, w }| [x, y, z, w]), *ours.rotations);
        assert_eq!((theirs.shift_m, theirs.eyes_rad, theirs.grips), (ours.shift_m, ours.eyes_rad, ours.grips));
        assert_eq!(
            [theirs.smile, theirs.frown, theirs.brows_up, theirs.mouth_open, theirs.eyes_closed],
            [ours.face.smile, ours.face.frown, ours.face.brows_up, ours.face.mouth_open, ours.face.eyes_closed]
        );
        let theirs = listed(|first, most, count| unsafe {
            mien_game_weights(game, twin, first, size_of::<mien_weight>(), most, count)
        });
        let ours =
            self.rust.weights(character).expect("a character").map(|(name, value)| (Some(name.to_owned()), value));
        assert!(theirs.iter().map(|weight| (text(weight.name), weight.value)).eq(ours));
    }
}

#[test]
fn all_that_is_told_and_read_is_the_same_as_in_rust() {
    unsafe extern "C" fn unheeding(deaf: *mut c_void, sighting: *const mien_sighting) -> bool {
        let sighting = unsafe { *sighting };
        sighting.observer != unsafe { *deaf.cast::<mien_character>() }
            || unsafe { CStr::from_ptr(sighting.sense) } != c"attention"
    }
    let mut twins = Twins::new("square", "square", &["anna", "marco", "lucia", "paolo", "citizen", "citizen"]);
    let (game, [user, anna, mut marco, lucia]) = (twins.game, [0, 1, 2, 3].map(|index| twins.people[index]));
    twins.rust.set_sense_filter(move |sighting| sighting.observer != marco.0 || sighting.sense != "attention");
    ok(unsafe { mien_game_set_sense_filter(game, Some(unheeding), (&raw mut marco.1).cast()) });
    let mut actions = twins.play(30);

    let (rust, place) = (&mut twins.rust, c"news stand".as_ptr());
    let told = unsafe {
        [
            (rust.touch(user.0, anna.0), mien_game_touch(game, user.1, anna.1)),
            (rust.say("Hello :)", Some(lucia.0)), mien_game_say(game, c"Hello :)".as_ptr(), lucia.1)),
            (rust.send_event("bell", None, None, 2.0), mien_game_send_event(game, c"bell".as_ptr(), 0, 0, 2.0)),
            (
                rust.set_fact(Some(marco.0), "last_met", -5.0),
                mien_game_set_fact(game, marco.1, c"last_met".as_ptr(), -5.0),
            ),
            (
                rust.set_trait(marco.0, "introversion", 9.0),
                mien_game_set_trait(game, marco.1, c"introversion".as_ptr(), 9.0),
            ),
            (rust.load_profile(lucia.0, "angry"), mien_game_load_profile(game, lucia.1, c"angry".as_ptr())),
            (rust.unload_profile(lucia.0, "angry"), mien_game_unload_profile(game, lucia.1, c"angry".as_ptr())),
            (rust.set_thought_interval(anna.0, 0.5), mien_game_set_thought_interval(game, anna.1, 0.5)),
            (rust.set_seated(marco.0, true), mien_game_set_seated(game, marco.1, true)),
            (rust.set_detail(lucia.0, Detail::Reduced), mien_game_set_detail(game, lucia.1, MIEN_DETAIL_REDUCED)),
            (rust.set_places(anna.0, &["news stand"]), mien_game_set_places(game, anna.1, &place, 1)),
        ]
    };
    told.into_iter().for_each(|(done, status)| done.map(|()| ok(status)).unwrap());
    twins.rust.clear_sense_filter();
    ok(unsafe { mien_game_set_sense_filter(game, None, null_mut()) });
    actions.extend(twins.play(90));
    assert_eq!(got(|out| unsafe { mien_game_value(game, marco.1, c"extraversion".as_ptr(), out) }), 91.0);
    assert_eq!(actions.len(), 9, "{actions:?}");
}

#[test]
fn a_pose_between_ticks_is_the_same_as_in_rust() {
    let mut twins = Twins::new("square", "square", &["anna", "marco"]);
    twins.play(3);
    let (game, (ours, theirs), mut turns) = (twins.game, twins.people[1], [[0_f32; 4]; 19]);
    assert_eq!(Ok(got(|out| unsafe { mien_game_advance(game, 0.02, out) })), twins.rust.advance(0.02));
    got(|out| unsafe {
        mien_game_smooth_pose(game, theirs, out, size_of::<mien_pose>(), turns.as_mut_ptr().cast(), 19)
    });
    assert_eq!(turns, *twins.rust.smooth_pose(ours).unwrap().rotations);
    assert_ne!(turns, *twins.rust.pose(ours).unwrap().rotations);
}

#[test]
fn a_new_game_that_is_restored_goes_on_as_the_unbroken_one_does() {
    let mut twins = Twins::new("battle", "field", &["maren", "osk", "tide_recruit", "ember_veteran"]);
    twins.play(20);
    let (mut length, old) = (0, twins.game);
    let bytes = got(|out| unsafe { mien_game_save(old, out, &mut length) });
    let game = got(|out| unsafe { mien_game_new(load("battle"), 99, null(), out) });
    ok(unsafe { mien_game_restore(game, bytes, length) });
    for (_, twin) in &mut twins.people {
        *twin = got(|found| unsafe { mien_game_find(game, got(|name| mien_game_name(old, *twin, name)), found) });
    }
    ok(mien_game_free(std::mem::replace(&mut twins.game, game)));
    assert_eq!(Ok(got(|out| unsafe { mien_game_advance(game, 0.2, out) })), twins.rust.advance(0.2));
    let changed = listed(|first, most, count| unsafe { mien_game_changed_steps(game, first, most, count) });
    assert_eq!(changed, listed(|first, most, count| unsafe { mien_game_characters(game, first, most, count) }));
    assert!(twins.play(20).len() > 1);
}

#[test]
fn packed_files_load_with_their_warnings_and_reload() {
    let project = |manifest: &CStr| {
        let (paths, texts) = ([c"mien.json", c"citizen.character.json"], [manifest, cr#"{"format": 1}"#]);
        got(|out| unsafe {
            mien_project_from_files(paths.map(CStr::as_ptr).as_ptr(), texts.map(CStr::as_ptr).as_ptr(), 2, out)
        })
    };
    let first = project(cr#"{"format": 1, "wether": 1}"#);
    assert!(text(got(|out| unsafe { mien_project_warnings(first, out) })).unwrap().contains("wether"));
    let (game, [ada, _]) = pair(first);
    ok(mien_game_reload(game, project(cr#"{"format": 1, "facts": {"rain": {"scope": "world", "default": 4}}}"#)));
    ok(unsafe { mien_game_advance(game, 0.1, null_mut()) });
    assert_eq!(got(|out| unsafe { mien_game_value(game, ada, c"rain".as_ptr(), out) }), 4.0);
}

#[test]
fn a_condition_saves_the_flight_and_says_so_once() {
    let (game, folder) = (pair(load("square")).0, tempfile::tempdir().unwrap());
    let path = folder.path().join("crash.mienrec");
    ok(mien_game_keep_flight(game, 10.0));
    ok(unsafe { mien_game_save_flight_when(game, c"time > 1".as_ptr(), c(&path).as_ptr()) });
    ok(unsafe { mien_game_advance(game, 2.0, null_mut()) });
    let saved = || text(got(|out| unsafe { mien_game_saved_flight(game, out) }));
    let mut looks = (0..12_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert_eq!((looks.find_map(|_| saved()).as_deref(), saved()), (path.to_str(), None));
    assert!(path.is_file() && !got(|out| unsafe { mien_game_is_attached(game, out) }));
}

#[test]
fn the_skeleton_and_the_version_are_ours() {
    let bones = listed(|first, most, count| unsafe { mien_skeleton(first, size_of::<mien_bone>(), most, count) });
    let theirs = bones.iter().map(|bone| (text(bone.name.as_ptr()), usize::try_from(bone.parent).ok(), bone.offset_m));
    assert!(theirs.eq(skeleton().map(|bone| (Some(bone.name.to_owned()), bone.parent, bone.offset_m))));
    assert!(bones.iter().filter_map(|bone| text(bone.humanoid.as_ptr())).eq(skeleton().map(|bone| bone.humanoid)));
    assert_eq!(text(mien_version()).unwrap(), env!("CARGO_PKG_VERSION"));
}
