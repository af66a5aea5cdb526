//! Values over time, a curve to edit, and the charts of an analysis.

mod axes;
mod bars;
mod curve;
mod histogram;
mod ratings;
mod series;
mod sweep;

pub use axes::Measure;
pub use bars::{Bar, Swing};
pub use curve::{CurveEdit, curve_editor};
pub use histogram::Histogram;
pub use ratings::Ratings;
pub use series::{Series, show, show_within};
pub use sweep::{Map, Sweep};
