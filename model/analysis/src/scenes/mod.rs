//! What whole scenes do, measured over runs.
//!
//! Every draw's chances are known. A run that was made with one set of weights therefore counts for another set, in
//! proportion to how much likelier that set makes its draws. The same ratios give the slope of a result for every weight
//! at once, take most of the noise out of it, and let a rare event be made common and then counted for what it is.

mod causes;
mod check;
mod draws;
mod estimate;
mod even_draws;
mod last_draws;
mod meter;
mod numbers;
mod regression;
mod sample;
mod sampler;
mod search;
mod step;
mod tilt;
mod weights;

pub use causes::{Cause, Causes, Factor, causes};
pub use check::{CheckOptions, ExampleRun, RunResult, SceneResult, check};
pub use estimate::Estimate;
pub use sampler::setup_of;
pub(crate) use search::{Search, SearchResult};
pub use weights::{MAX_WEIGHTS, WeightSite};
