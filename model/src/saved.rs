//! The state of a game's characters, as it is stored. It uses names and not ids, so it survives changes to the project.
//!
//! These types are a file format: a field may be added with a default, but none may change its key or its meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::body::SavedAnimation;
use crate::controller::SavedSignals;
use crate::feed::{Assignment, NamedParty, News, Spot};
use crate::ids::Name;
use crate::random::Stream;
use crate::time::Tick;

pub type Values = BTreeMap<Name, f64>;

/// A run between two ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub scenario: Option<Name>,
    pub seed: u64,
    pub tick: Tick,
    pub people: BTreeMap<Name, Person>,
    /// Only the facts that differ from their starting value. The same goes for a mind's facts.
    pub facts: Values,
    pub conversations: Conversations,
    /// Events that were sent in the last tick, and have not been noticed yet.
    pub events: Vec<News>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    /// `None` for the user.
    pub character: Option<Name>,
    pub body: Body,
    pub mind: Mind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    /// `None` for a user who has not been placed.
    pub spot: Option<Spot>,
    pub is_seated: bool,
    pub places: Vec<Name>,
    pub step: Option<Assignment>,
    /// Whether the last step failed. `None` unless a step has ended and the mind has yet to be told.
    pub has_failed: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mind {
    /// Only the traits that differ from the character file's.
    pub traits: Values,
    pub moods: Values,
    /// Each attitude, whom it is about, its offset from rest, and the tick of its last push.
    pub attitudes: Vec<(Name, NamedParty, f64, Tick)>,
    pub facts: Values,
    pub pair_facts: Vec<(Name, NamedParty, f64)>,
    pub goals: Vec<Goal>,
    pub current: Option<Aim>,
    pub barred_until: Vec<(Aim, Tick)>,
    pub activity: Option<Activity>,
    pub is_alerted: bool,
    /// Each person, with the senses that perceive them.
    pub sighted: BTreeMap<Name, Vec<Name>>,
    /// The every-tick rules that fired in the last tick, by file and name: feeling rules, then goal rules.
    pub firing: [Vec<(Name, Name)>; 2],
    pub goal_draws: Stream,
    pub idle_draws: Stream,
    pub acting_draws: Stream,
    pub machine_draws: BTreeMap<Name, Stream>,
    pub pace_m_per_s: f64,
    pub approach: Option<f64>,
    pub manner: Manner,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aim {
    pub goal: Name,
    pub target: Option<NamedParty>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub aim: Aim,
    pub since: Tick,
    pub is_standing: bool,
    pub has_begun: bool,
    /// Each machine, from the outermost, with its state and the transition that is being taken.
    pub machines: Vec<(Name, Name, Option<Name>)>,
    pub resume_step: u32,
    pub resume_ticks: Option<Tick>,
    pub facts: Values,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Activity {
    pub behaviour: Name,
    pub step: u32,
    pub pause_ends: Option<Tick>,
    pub target: Option<NamedParty>,
    pub aim: Option<Aim>,
    pub achieves: bool,
    pub is_abandoned: bool,
    pub is_stopgap: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manner {
    pub profiles: Vec<Layer>,
    pub regards: Vec<Regard>,
    pub focus: u32,
    pub gaze: Gaze,
    pub talk: Talk,
    pub carriage: SavedAnimation,
    pub animation: Option<Name>,
    pub last_position_m: Option<[f64; 2]>,
    pub speed_m_per_s: f64,
    pub draws: Stream,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub profile: Name,
    pub cause: Cause,
    pub is_off: bool,
    pub ticks_left: Option<Tick>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Main,
    Person(Name),
    Situation(Name),
    Conversation,
    Rule,
    User,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Regard {
    pub other: Option<Name>,
    pub is_interaction: bool,
    pub signals: SavedSignals,
    pub gaze_share: f64,
    pub owed_s: [f64; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gaze {
    pub at: Option<Name>,
    pub since: Tick,
    pub until: Tick,
    pub patience: Tick,
    pub halo: u8,
    pub draws: Stream,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Talk {
    pub conversation: Option<u64>,
    pub line: Option<Name>,
    pub turn: Option<u32>,
    pub step_began: Tick,
    pub has_met: bool,
    /// Whom the user is speaking to, and until when.
    pub speaking: Option<(Option<Name>, Tick)>,
    pub is_saying: bool,
    pub takes_turns: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conversations {
    pub begun: u64,
    pub going: Vec<Conversation>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conversation {
    pub number: u64,
    /// Each member, with the tick at which they last took part.
    pub members: BTreeMap<Name, Tick>,
    pub speaker: Option<Name>,
    pub addressee: Option<Name>,
    pub is_silent: bool,
    pub turn_ends: Tick,
    pub turns: u32,
    pub profiles: Vec<Name>,
    pub draws: Stream,
}
