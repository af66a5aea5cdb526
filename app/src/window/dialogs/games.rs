use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Ui;
use mien_replay::link::Listing;
use mien_widgets::Icon;
use mien_widgets::controls::{Button, TreeRow, hint};

use super::{DialogResult, body, buttons};
use crate::window::shared::ui_helpers::title;

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Lists the games that are listening, as they come and go.
pub struct GamesDialog {
    folder: PathBuf,
    games: Vec<Listing>,
    looked: Instant,
}

impl GamesDialog {
    pub fn new(folder: PathBuf) -> Self {
        Self { games: Listing::all(&folder), folder, looked: Instant::now() }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<DialogResult> {
        if self.looked.elapsed() >= LOOK_EVERY {
            *self = Self::new(self.folder.clone());
        }
        ui.ctx().request_repaint_after(LOOK_EVERY);
        title(ui, "Attach to a game");
        hint(
            ui,
            match self.games.is_empty() {
                true => {
                    "No game on this computer is listening. Have yours call Game::listen in Rust, or mien_game_listen in C, and it will show up here."
                }
                false => {
                    "Its characters take the place of the stage. Breakpoints and stepping pause them, and your edits take effect in the game."
                }
            },
        );
        let chosen = body(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_clicked = |game: &&Listing| {
                let process = format!("process {}", game.process);
                ui.push_id(game.port, |ui| ui.add(TreeRow::new(Icon::Play, &game.name).detail(&process)))
                    .inner
                    .clicked()
            };
            self.games.iter().filter(is_clicked).last().cloned()
        });
        let dismissed = buttons(ui, [Button::secondary("Cancel")]).map(|_| DialogResult::Dismissed);
        chosen.map(DialogResult::Attach).or(dismissed)
    }
}
