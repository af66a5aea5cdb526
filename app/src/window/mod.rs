//! The window. Panels read a [`Cx`] and change nothing: they leave requests, and the session applies them.

mod analysis;
mod app;
mod asked;
mod board;
mod command;
mod controller;
mod cx;
mod debug;
mod dock;
mod fonts;
mod forms;
mod gamepad;
mod layers;
mod machine;
mod menus;
mod panels;
mod pieces;
mod platform;
mod preferences;
mod prompts;
mod session;
mod stage3d;
mod subject;
mod tabs;
pub mod task;
mod therapy;
mod welcome;
mod words;
mod workspace;

use std::path::PathBuf;

pub use app::App;
use cx::{Cx, Request};
pub use gamepad::{Gamepad, Pad, Press};
pub use platform::{Dialogs, Platform, Wanted};

const SIZE: [f32; 2] = [1600.0, 900.0];
const LEAST_SIZE: [f32; 2] = [900.0, 560.0];

/// Opens the window on a project or a file or, with neither, on the welcome screen.
pub fn run(path: Option<PathBuf>) -> Result<(), String> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Mien")
        .with_app_id("mien")
        .with_icon(mien_widgets::icons::window_icon())
        .with_inner_size(SIZE)
        .with_min_inner_size(LEAST_SIZE);
    let create = |creation: &eframe::CreationContext<'_>| {
        if let Some(state) = &creation.wgpu_render_state {
            mien_widgets::stage3d::install(&creation.egui_ctx, state.clone());
        }
        let app: Box<dyn eframe::App> = Box::new(App::new(&creation.egui_ctx, Platform::native(), path));
        Ok(app)
    };
    eframe::run_native("Mien", eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create)).map_err(
        |error| format!("The window cannot be opened: {error}. Check that a display and a graphics driver are there."),
    )
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        // This runs while the window is hidden too, which is when files are edited elsewhere.
        self.keep_up(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
