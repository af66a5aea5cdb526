//! Following a game, in place of the built-in stage.

use egui::Context;
use mien_model::unstable::link::{Connection, Greeting};
use mien_model::unstable::program::Renames;
use mien_model::unstable::project::Location;
use mien_model::unstable::runner::{Command, Runner};
use mien_model::unstable::simulation::Input;

use super::{Session, live};
use crate::editor::Editor;
use crate::window::Platform;
use crate::window::debug::Workspace;

impl Session {
    /// On the game's project or, where it has no folder here, on a copy of its files.
    pub fn for_game(ctx: &Context, name: &str, greeting: &Greeting, platform: &Platform) -> Self {
        if let Some(Ok(location)) = greeting.folder.as_deref().map(Location::of) {
            return Self::open(ctx, location, platform);
        }
        let (program, nowhere) =
            (&greeting.start.scene().program, Location { root: name.into(), stands_alone: true, file: None });
        let runner = Runner::new(program.clone(), greeting.start.setup().clone());
        Self::running(ctx, Editor::detached(nowhere, program.source.clone()), runner, platform)
    }

    /// The game runs the files as they are here, unsaved edits included.
    pub fn attach(&mut self, ctx: &Context, connection: Connection, greeting: Greeting, platform: &Platform) {
        let (theirs, ours) = (greeting.start.scene().program.clone(), self.editor.runnable().clone());
        self.status = format!("Attached to {}", connection.name);
        self.live = live(ctx, Runner::attached(connection, greeting.start), platform);
        if !theirs.source.has_texts_of(&ours.source) {
            self.status += ", which now runs the files as they are here";
            self.live.send(Command::Input(Input::Reload { renames: Renames::inferred(&theirs, &ours), program: ours }));
        }
        self.adjustments.clear();
        self.live.send(Command::Focus(self.focus.clone()));
        self.send_marked();
        self.enter(Workspace::Debug);
        self.keep_up();
    }
}
