//! The widgets of the Mien editor.
//!
//! **This crate is unstable.** It is not published, and any release may change any of it.
//!
//! Each widget draws borrowed data and returns what the user asked for. None of them changes that data, touches a
//! file, or knows what a project is. Call [`theme::install`] once, before the first frame that shows one.

pub mod canvas;
pub mod controls;
pub mod heat_grid;
pub mod icons;
pub mod lanes;
pub mod plot;
pub mod stage;
pub mod stage3d;
pub mod text;
pub mod theme;

mod access;
mod bubble;
mod ink;
mod keys;
mod occupancy;
mod pointer;
mod rows;
mod view;

pub use icons::Icon;
pub use theme::Theme;
pub use view::View;
