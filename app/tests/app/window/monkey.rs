//! Seeded random clicks, drags and keys.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::{Queryable, by};
use mien_base::random::Rng;

use super::driver::{Driver, key_event, primary};
use super::therapy::{Therapist, clients};
use super::{Launch, User};
use crate::folder::{Folder, texts};

const KEYS: [Key; 12] = [
    Key::Enter,
    Key::Escape,
    Key::Tab,
    Key::Delete,
    Key::N,
    Key::T,
    Key::C,
    Key::F2,
    Key::F7,
    Key::ArrowDown,
    Key::ArrowLeft,
    Key::Space,
];
const COMMANDS: [Key; 6] = [Key::Z, Key::D, Key::A, Key::L, Key::W, Key::Y];
const TEXTS: [&str; 7] = ["Zoë", "-1", "1e999", "(", "挨拶する", "note", "../x"];

#[test]
fn random_use_never_panics_and_can_all_be_undone() {
    use_at_random(0, &[("square", Key::Num1), ("battle", Key::Num1), ("campus", Key::Num1)], 400);
}

#[test]
#[ignore = "it takes minutes"]
fn ten_thousand_random_actions_in_every_workspace() {
    let workspaces = [Key::Num1, Key::Num2, Key::Num1, Key::Num2, Key::Num3];
    let spells = ["cafe", "square", "talk", "battle"].map(|example| workspaces.map(|workspace| (example, workspace)));
    let (first, second) = spells.as_flattened().split_at(10);
    std::thread::scope(|scope| {
        scope.spawn(|| use_at_random(100, first, 500));
        use_at_random(200, second, 500);
    });
}

/// Each spell is in an example, and the workspace that a key leads to.
fn use_at_random(first_seed: u64, spells: &[(&str, Key)], actions: usize) {
    for (seed, &(example, workspace)) in (first_seed..).zip(spells) {
        let (folder, mut random) = (Folder::of(example), Rng::new(seed, &["monkey"]));
        // The Therapy workspace opens only for a clinician.
        clients(&folder);
        let mut window = Launch { size: vec2(1280.0, 720.0), ..Launch::project(&folder) }.start();
        let original = texts(window.editor());
        if workspace == Key::Num3 {
            window.open_therapy();
            window.fill("Pseudonym", "P-1");
            window.click("Begin: Crossing the square");
        } else {
            window.command(workspace);
        }
        for _ in 0..actions {
            // Everything below the menus, which could close the project.
            let places: Vec<_> = window
                .query_all(by().predicate(|node| node.raw_bounds().is_some()))
                .map(|node| node.rect().center())
                .filter(|at| at.y > 44.0 && at.y < 720.0)
                .collect();
            let [at, to] = [(); 2].map(|()| places[random.below(places.len())]);
            let right = |pressed| Event::PointerButton {
                pos: at,
                button: PointerButton::Secondary,
                pressed,
                modifiers: Modifiers::NONE,
            };
            let tap = |key, modifiers| vec![key_event(key, true, modifiers), key_event(key, false, modifiers)];
            let events = match random.below(12) {
                0..=4 => vec![Event::PointerMoved(at), primary(at, true), primary(at, false)],
                5 | 6 => vec![Event::PointerMoved(at), primary(at, true), Event::PointerMoved(to), primary(to, false)],
                7 => vec![Event::PointerMoved(at), right(true), right(false)],
                8 | 9 => tap(KEYS[random.below(KEYS.len())], Modifiers::NONE),
                10 => tap(COMMANDS[random.below(COMMANDS.len())], Modifiers::COMMAND),
                _ => [vec![Event::Text(TEXTS[random.below(TEXTS.len())].into())], tap(Key::Enter, Modifiers::NONE)]
                    .concat(),
            };
            events.into_iter().for_each(|event| window.event(event));
            window.state_mut().as_mut().expect("a first frame").advance(0.1);
            window.step();
        }
        assert!(workspace != Key::Num1 || window.editor().revision() > 0, "the monkey edited nothing in {example}");
        for _ in 0..500 {
            if window.editor().undo_label().is_none() {
                break;
            }
            window.key_press(Key::Escape);
            window.key_press_modifiers(Modifiers::COMMAND, Key::Z);
            window.step();
        }
        assert_eq!(texts(window.editor()), original, "{example}");
    }
}
