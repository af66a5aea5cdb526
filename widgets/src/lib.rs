//! The widgets of the Mien editor.
//!
//! **This crate is unstable.** It is not published, and any release may change any of it.
//!
//! Each widget draws borrowed data and returns what the user asked for. None of them changes that data, touches a
//! file, or knows what a project is. Call [`theme::install`] once, before the first frame that shows one.

pub mod canvas;
pub mod charts;
pub mod controls;
pub mod icons;
mod input;
pub mod numbers;
mod paint;
mod render;
pub mod stage2d;
pub mod stage3d;
pub mod text;
pub mod theme;

pub use icons::Icon;
pub use input::pan_zoom::PanZoom;
pub use theme::Theme;
