//! The behaviours that every program has, after the project's own.

use crate::expr::{Expr, Role, Toward};
use crate::ids::{BehaviourId, Catalog, free_name};
use crate::program::{Behaviour, Duration, Duties, LinePart, Step};

type Behaviours = Catalog<BehaviourId, Behaviour>;

/// Adds the behaviour that runs when a character has no other, so that nobody stands frozen.
pub(super) fn add_fallback(behaviours: &mut Behaviours) -> BehaviourId {
    let wander = Step::Wander { distance_m: Expr::constant(6.0), hurry: Expr::constant(0.8) };
    let wait = Step::Wait(Duration { seconds: Expr::constant(1.0), up_to: Some(Expr::constant(3.0)) });
    add(behaviours, "stroll about", vec![wander, wait])
}

pub(super) fn add_duties(behaviours: &mut Behaviours) -> Duties {
    let user = Toward::Role(Role::User);
    let wait = || Step::Wait(Duration { seconds: Expr::constant(3.0), up_to: None });
    let walk_up = Step::GoTo { target: user, within_m: Some(Expr::constant(1.6)), hurry: Expr::constant(1.2) };
    let greet = Step::Say { lines: vec![vec![LinePart::Text("Hello.".to_owned())]], seconds: None };
    Duties {
        arrive: add(behaviours, "walk in", vec![Step::WalkIn]),
        leave: add(behaviours, "walk out", vec![Step::WalkOut]),
        come_over: add(behaviours, "come over when asked", vec![walk_up, Step::Face(user), greet, wait()]),
        look: add(behaviours, "look when asked", vec![Step::Face(user), wait(), Step::Face(user), wait()]),
    }
}

fn add(behaviours: &mut Behaviours, name: &str, steps: Vec<Step>) -> BehaviourId {
    let name = free_name(name, |name| behaviours.id(name).is_some());
    behaviours.insert(name, Behaviour { steps, is_interruptible: true, ..Behaviour::default() })
}
