//! The ways in which a session begins: on a project, on a recording, or with a game in place of the built-in stage.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use mien_model::unstable::format::Kind;
use mien_model::unstable::link::{Connection, Greeting};
use mien_model::unstable::program::Renames;
use mien_model::unstable::project::Location;
use mien_model::unstable::recording::Recording;
use mien_model::unstable::runner::{Command, Runner};
use mien_model::unstable::scene::Setup;
use mien_model::unstable::simulation::Input;
use mien_model::unstable::time::Tick;

use super::Session;
use crate::editor::Editor;
use crate::editor::rescue::Rescue;
use crate::editor::watch::Watch;
use crate::window::Platform;
use crate::window::debug::Marked;
use crate::window::panels::Panels;
use crate::window::subject::Adjustments;
use crate::window::tabs::Tabs;
use crate::window::workspace::Workspace;

impl Session {
    pub fn open(ctx: &Context, location: Location, platform: &Platform) -> Self {
        // Watching starts first, so that no change falls between it and the reading.
        let watch = Watch::start(&location, waker(ctx));
        let editor = Editor::open(location);
        let asked_for = editor.location().file.as_deref().and_then(|path| editor.document(path));
        let scenario =
            asked_for.filter(|document| document.kind() == Kind::Scenario).map(|document| document.name().clone());
        let mut runner = Runner::new(editor.runnable().clone(), Setup { scenario, ..Setup::default() });
        runner.handle(Command::Play(runner.simulation().scene().people.len() > 1));
        let mut session = Self::running(ctx, editor, runner, platform);
        session.watch = Some(watch);
        session.keep_up();
        session
    }

    /// Opens at the recording's end, where what it was made for has just happened.
    pub fn of_recording(ctx: &Context, path: PathBuf, recording: Arc<Recording>, platform: &Platform) -> Self {
        let runner = Runner::replaying(recording.clone());
        let editor =
            Editor::detached(Location { root: path, stands_alone: true, file: None }, runner.latest().source.clone());
        let mut session = Self::running(ctx, editor, runner, platform);
        (session.focus, session.status) = (recording.character.clone(), recording.note.clone().unwrap_or_default());
        session.enter(Workspace::Debug);
        session.live.send(Command::Seek(Tick::MAX));
        session.keep_up();
        session
    }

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
        let is_up_to_date = greeting.start.scene().runs_files_of(&ours);
        self.live = platform.host(waker(ctx)).run(Runner::attached(connection, greeting.start));
        if !is_up_to_date {
            self.status += ", which now runs the files as they are here";
            self.live.send(Command::Input(Input::Reload { renames: Renames::inferred(&theirs, &ours), program: ours }));
        }
        self.adjustments.clear();
        self.live.send(Command::Focus(self.focus.clone()));
        self.send_marked();
        self.enter(Workspace::Debug);
        self.keep_up();
    }

    fn running(ctx: &Context, editor: Editor, runner: Runner, platform: &Platform) -> Self {
        let live = platform.host(waker(ctx)).run(runner);
        let marked_file = Marked::file(&platform.data_folder, &editor.location().root);
        let mut session = Self {
            alert: None,
            watch: None,
            rescue: Rescue::new(&platform.data_folder),
            view: live.view(),
            tabs: first_tabs(&editor),
            status: String::new(),
            panels: Panels::default(),
            focus: None,
            adjustments: Adjustments::new(),
            spotlight: None,
            workspace: Workspace::Design,
            called_for: None,
            marked: Marked::load(&marked_file),
            marked_file,
            past: None,
            followed: None,
            editor,
            live,
        };
        session.send_marked();
        session
    }
}

fn waker(ctx: &Context) -> impl Fn() + Send + Sync + use<> {
    let ctx = ctx.clone();
    move || ctx.request_repaint()
}

/// The running scenario and, in front, the file that was asked for or else the graph with the most to show.
fn first_tabs(editor: &Editor) -> Tabs {
    let (project, draft) = (editor.project(), editor.draft());
    let scenario = draft.default_scenario.and_then(|id| project.find(Kind::Scenario, draft.scenarios.name(id)));
    let in_use = draft.default_scenario.map(|id| draft.machines_in(id)).unwrap_or_default();
    let fullest = draft
        .machines
        .iter()
        .min_by_key(|(id, _, machine)| std::cmp::Reverse((in_use.contains(id), machine.transitions.len())));
    let machine = fullest.and_then(|(_, name, _)| project.find(Kind::Machine, name));
    // A scene with situations is about body language.
    let has_situations = draft.default_scenario.is_some_and(|id| !draft.scenarios[id].situations.is_empty());
    let controller = project.of_kind(Kind::Controller).next().filter(|_| has_situations);
    let front = editor.location().file.as_deref().or(controller.or(machine).map(|document| document.path()));
    let mut tabs = Tabs::default();
    front.into_iter().chain(scenario.map(|scenario| scenario.path())).chain(front).for_each(|path| tabs.open(path));
    tabs
}
