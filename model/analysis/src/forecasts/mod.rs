//! What follows from a machine's odds: forecasts, sweeps over traits, what moves an outcome, and telling characters
//! apart. A machine that changes what it reads has no exact odds, and is sampled instead.

mod apart;
mod changers;
mod counts;
mod dependencies;
mod evidence;
mod feedback;
mod files;
mod forecast;
mod held;
mod levers;
mod own_writes;
mod pauses;
mod premises;
mod query;
mod reaction_changers;
mod run_state;
mod sampler;
mod state_space;
mod study;
mod survey;
mod triggers;

pub use apart::{Distinction, DistinguishingTransition, MAX_RUNS, tell_apart};
pub use counts::{CountSum, Counts};
pub use dependencies::Dependencies;
pub use files::files_behind;
pub use forecast::{Forecast, ForecastBasis, Proviso};
pub use held::{Changer, HeldStill};
pub use levers::{Lever, LeverEffect, TRAIT_NUDGE};
pub use query::{ForecastQuery, SampleSize};
pub use sampler::{RunEnd, Sampler};
pub use state_space::{SpaceNode, StateSpace, Unfolding};
pub use study::{Metric, MetricStudy, MetricValue, RUNS_PER_FIGURE, StudyBasis, trait_at};
pub use triggers::{LeftOut, TriggerChance, TriggerChances};
