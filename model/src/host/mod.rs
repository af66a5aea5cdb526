//! Runs characters in a game that owns the world.
//!
//! In each frame, tell a [`Game`] where everyone is, let it [advance](Game::advance), and carry out each character's
//! [`Step`].
//!
//! ```
//! use mien_model::host::{Action, Game, Options, Project};
//!
//! let project = Project::from_files([
//!     ("mien.json", r#"{"format": 1}"#),
//!     ("stroll.behaviour.json", r#"{"format": 1, "steps": [{"type": "wander", "distance": 5}]}"#),
//!     ("guard.character.json", r#"{"format": 1, "idle": {"stroll": {"do": "stroll"}}}"#),
//! ])?;
//! let mut game = Game::new(&project, &Options::seeded(7))?;
//! let ada = game.add("Ada", "guard")?;
//!
//! game.place(ada, [2.0, 3.0], 90.0)?;
//! game.advance(1.0 / 30.0)?;
//! let step = game.step(ada)?.expect("Ada has made up her mind");
//! assert_eq!((step.behaviour, step.action, step.distance_m), ("stroll", Action::Wander, 5.0));
//!
//! // Once your own path finding has taken her there:
//! game.finish(ada, step.id)?;
//! # Ok::<(), mien_model::host::Error>(())
//! ```
//!
//! Positions are on the ground, in metres east and south, and a facing is in degrees clockwise from east. There are 30
//! ticks in a second. Whatever a game tells its characters takes effect in the next, and they see each other move within
//! 0.2 s.

#![warn(missing_docs)]

mod actions;
mod bodies;
mod control;
mod debugging;
mod error;
mod expressions;
mod flight;
mod flight_stream;
mod game;
mod inputs;
mod packing;
mod patches;
mod pending;
mod project;
mod reading;
mod registry;
mod roster;
mod saving;
mod senses;
mod streaming;

pub use actions::Argument;
pub use bodies::{Bone, Face, Pose, skeleton};
pub use error::{Error, ErrorKind};
pub use expressions::Expression;
pub use game::{Game, Options};
pub use inputs::Placement;
pub use mien_base::threads::{Jobs, Threads};
pub use mien_sim::protocol::host_input::{Action, Detail};
pub use project::Project;
pub use reading::{Bearing, Event, Line, Spot, Step, StepId, Target};
pub use registry::Character;
pub use senses::{Percept, SenseFilter, Sighting, SpotSighting, Wall};
