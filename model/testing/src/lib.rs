//! Fixtures that the tests of several crates share.

mod doorbell;
mod files;
mod fuzz;
mod obstacle_course;
mod problems;
mod repository;
mod run;
mod trace;

pub use doorbell::{BELL, doorbell};
pub use files::{Files, load_shipped};
pub use fuzz::fuzz;
pub use obstacle_course::ObstacleCourse;
pub use problems::{MANIFEST, check, machine};
pub use repository::{example_folders, in_repository, manual_examples};
pub use run::{Run, reload_of};
pub use trace::{Trace, assert_near, share_of, spells_s};
