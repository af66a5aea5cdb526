//! What a step asks of a body.

use std::f32::consts::TAU;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use godot::prelude::*;
use mien_model::host::{Action, Character, Step, StepId, Target};

use super::member::Member;
use super::session::Session;
use crate::scene::space::{Space, from_mien, ground, lift};

/// Those who leave walk to the nearest node of this group.
const EXITS: &str = "mien_exits";
/// Nobody is asked to stop nearer to a point than this.
const NEAREST_M: f32 = 0.2;

pub enum Task {
    Stand,
    Face(Aim),
    /// Faces whomever they look at.
    Converse,
    Walk(Walk),
    Sit {
        left_s: f32,
    },
}

pub struct Walk {
    pub aim: Aim,
    pub within_m: f32,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Arrive,
    /// As far as the way goes is far enough.
    Stroll,
    Sit {
        seconds: f32,
    },
    Leave,
}

pub enum Aim {
    Someone(Rc<Member>),
    /// A node, and where it was when the step began.
    Node(Gd<Node>, Vector3),
    /// Mien's spots have no height.
    Spot(Vector2),
}

/// A step, without its borrow of the game.
pub struct Order {
    pub id: StepId,
    pub action: Action,
    target: Option<OwnedTarget>,
    seconds: f32,
    distance_m: f32,
}

enum OwnedTarget {
    Character(Character),
    Place(String),
    Group(String),
    Spot([f64; 2]),
}

/// Why a step cannot be begun. It has a message if the scene is at fault.
pub struct Lost(pub Option<String>);

impl Aim {
    pub fn position(&self, space: Space, own_height: f32) -> Vector3 {
        match self {
            Self::Someone(member) => member.placement.get().position,
            Self::Node(node, first) => space.locate(node).unwrap_or(*first),
            Self::Spot(spot) => lift(*spot, own_height),
        }
    }
}

impl Order {
    pub fn new(step: &Step<'_>) -> Self {
        let target = step.target.and_then(|target| match target {
            Target::Character(other) => Some(OwnedTarget::Character(other)),
            Target::Place(name) => Some(OwnedTarget::Place(name.to_owned())),
            Target::Group(name) => Some(OwnedTarget::Group(name.to_owned())),
            Target::Spot(spot) => Some(OwnedTarget::Spot(spot.position_m())),
            _ => None,
        });
        Self {
            id: step.id,
            action: step.action,
            target,
            seconds: step.seconds as f32,
            distance_m: step.distance_m as f32,
        }
    }

    /// `entrance` is where the body first stood.
    pub fn task(&self, session: &Session, member: &Member, entrance: Vector3) -> Result<Task, Lost> {
        let (here, space) = (member.placement.get().position, member.body.space());
        let aim = self.target.as_ref().map(|target| find(target, session, member)).transpose();
        let walk = |aim, within_m: f32, purpose| Task::Walk(Walk { aim, within_m: within_m.max(NEAREST_M), purpose });
        let offset = |offset: Vector2| Aim::Spot(ground(here) + offset);
        Ok(match self.action {
            Action::Face if self.target.is_none() => Task::Face(offset(self.draw(session, member).0 * 1000.0)),
            Action::Face | Action::Say | Action::Ask | Action::Game => {
                aim.ok().flatten().map_or(Task::Stand, Task::Face)
            }
            Action::Converse => Task::Converse,
            Action::GoTo => walk(aim?.ok_or(Lost(None))?, self.distance_m, Purpose::Arrive),
            Action::Sit => walk(aim?.ok_or(Lost(None))?, self.distance_m, Purpose::Sit { seconds: self.seconds }),
            Action::GoAway => {
                let away = aim?.and_then(|aim| ground(here - aim.position(space, here.y)).try_normalized());
                let away = away.unwrap_or_else(|| self.draw(session, member).0);
                walk(offset(away * self.distance_m), 0.0, Purpose::Stroll)
            }
            Action::Wander => {
                let (direction, share) = self.draw(session, member);
                walk(offset(direction * share.sqrt() * self.distance_m), 0.0, Purpose::Stroll)
            }
            Action::Leave => {
                walk(nearest_in(EXITS, member).unwrap_or(Aim::Spot(ground(entrance))), 0.5, Purpose::Leave)
            }
            _ => Task::Stand,
        })
    }

    /// A direction, and a number from 0 to 1. They depend only on the seed, the name and the step, so there is nothing to
    /// save.
    fn draw(&self, session: &Session, member: &Member) -> (Vector2, f32) {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let bits = session.with(|game| hasher.hash_one((session.seed, game.name(member.handle.get()).ok(), self.id)));
        let [turn, share] = [bits >> 32, bits].map(|half| half as u32 as f32 / u32::MAX as f32);
        (Vector2::from_angle(turn * TAU), share)
    }
}

fn find(target: &OwnedTarget, session: &Session, member: &Member) -> Result<Aim, Lost> {
    let spot = |position_m| Aim::Spot(ground(from_mien(position_m, 0.0)));
    match target {
        OwnedTarget::Spot(position_m) => Ok(spot(*position_m)),
        OwnedTarget::Character(other) => session.member(*other).map(Aim::Someone).ok_or_else(|| {
            let is_player = session.with(|game| game.user()) == *other;
            Lost(is_player.then(|| "It looks for the player. Give them a MienCharacter with Is Player on.".to_owned()))
        }),
        OwnedTarget::Place(name) => {
            let in_scenario = || session.with(|game| game.find_place(member.handle.get(), name)).ok().flatten();
            nearest_in(name, member).or_else(|| in_scenario().map(spot)).ok_or_else(|| {
                Lost(Some(format!("It looks for the place \"{name}\". Put a node in a group of that name.")))
            })
        }
        OwnedTarget::Group(name) => {
            let (here, test) = (member.placement.get().position, format!("member(`{name}`)"));
            let belongs = |other: &Rc<Member>| {
                other.handle != member.handle && session.evaluate(other.handle.get(), &test).is_ok_and(|it| it != 0.0)
            };
            let distance = |other: &Member| other.placement.get().position.distance_squared_to(here);
            let nearest =
                session.members().into_iter().filter(belongs).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest.map(Aim::Someone).ok_or(Lost(None))
        }
    }
}

/// The nearest node of one of Godot's groups.
fn nearest_in(group: &str, member: &Member) -> Option<Aim> {
    let (here, space) = (member.placement.get().position, member.body.space());
    let nodes = member.node.get_tree_or_null()?.get_nodes_in_group(group);
    let located = nodes.iter_shared().filter_map(|node| Some((space.locate(&node)?, node)));
    let (position, node) =
        located.min_by(|a, b| a.0.distance_squared_to(here).total_cmp(&b.0.distance_squared_to(here)))?;
    Some(Aim::Node(node, position))
}
