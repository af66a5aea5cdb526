//! What follows from exact odds: sweeps over traits, sensitivities, and telling characters apart.

mod counts;
mod facts;
mod feedback;
mod sampler;

pub use counts::{Counts, Sum};
pub use feedback::{Feedback, feedback};
pub use sampler::{Sampler, Stop};
