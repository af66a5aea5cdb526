//! Charts: time series, the curve editor, the heat grid, the timeline, and the plots of an analysis.

mod axes;
mod bars;
mod bins;
mod curve;
pub mod data_table;
pub mod heat_grid;
mod histogram;
pub mod link_map;
mod ratings;
mod series;
mod sweep;
pub mod timeline;

pub use axes::ValueKind;
pub use bars::{Bar, TornadoBar};
pub use bins::{Bin, bin_chart};
pub use curve::{CurveEdit, curve_editor};
pub use histogram::Histogram;
pub use ratings::Ratings;
pub use series::{Series, show, show_within};
pub use sweep::{SweepMap, SweepPlot};
