//! Reads what scripts pass for a character, a position or a target.

use std::rc::Rc;

use godot::prelude::*;
use mien_model::host::{Character, Error, Game, Spot, Target};

use crate::engine::{is_main_thread, label};
use crate::runtime::member::Member;
use crate::runtime::session::Session;
use crate::scene::space::{Space, to_mien};

/// Logs a fault in a call on `caller`, and gives nothing.
pub fn refuse<T>(caller: &Gd<Node>, why: &str) -> Option<T> {
    godot_error!("{}: {why}", label(caller));
    None
}

/// The game has no lock, so a call from any other thread is refused.
pub fn on_main_thread(caller: &Gd<Node>) -> Option<()> {
    if is_main_thread() { Some(()) } else { refuse(caller, "It was called on another thread. Use call_deferred().") }
}

/// Whoever has this `MienCharacter` or this body.
pub fn member(session: &Session, caller: &Gd<Node>, node: Option<Gd<Node>>) -> Option<Rc<Member>> {
    node.as_ref().and_then(|node| session.member_of(node)).or_else(|| {
        let given = node.map_or_else(|| "null".to_owned(), |node| label(&node));
        refuse(
            caller,
            &format!("{given} is nobody in this world. Give a MienCharacter that is in the tree, or its body."),
        )
    })
}

/// A `Vector3`, a `Vector2` or a node, in Mien's metres.
pub fn position(session: &Session, caller: &Gd<Node>, value: &Variant) -> Option<[f64; 2]> {
    let node = value.try_to::<Gd<Node>>().ok();
    let spaces = [Space::Spatial, Space::Planar { pixels_per_metre: session.pixels_per_metre }];
    let found = spaces.into_iter().find_map(|space| space.to_metres(value).or_else(|| space.locate(node.as_ref()?)));
    found.map(to_mien).or_else(|| {
        refuse(caller, &format!("{value} is no position. Give a Vector3, a Vector2, or a 3D or 2D node in the tree."))
    })
}

pub enum Toward {
    Character(Character),
    Place(String),
    Group(String),
    Spot([f64; 2]),
}

impl Toward {
    pub fn read(session: &Session, caller: &Gd<Node>, value: &Variant) -> Option<Self> {
        if matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
            let name = value.to_string();
            let is_group = session.with(|game| game.compile(&format!("member(`{name}`)")).is_ok());
            return Some(if is_group { Self::Group(name) } else { Self::Place(name) });
        }
        match value.try_to::<Gd<Node>>().ok().and_then(|node| session.member_of(&node)) {
            Some(member) => Some(Self::Character(member.handle.get())),
            None => position(session, caller, value).map(Self::Spot),
        }
    }

    pub fn target(&self) -> Result<Target<'_>, Error> {
        Ok(match self {
            Self::Character(other) => Target::Character(*other),
            Self::Place(name) => Target::Place(name),
            Self::Group(name) => Target::Group(name),
            Self::Spot(position_m) => Target::Spot(Spot::new(*position_m)?),
        })
    }
}

/// Logs what the last restore could not carry over.
pub fn report_losses(session: &Session, caller: &Gd<Node>) {
    let losses = session.with(|game: &mut Game| game.losses().to_vec());
    losses.iter().for_each(|loss| godot_warn!("{}: {loss}", label(caller)));
}
