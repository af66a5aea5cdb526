//! The game's side of live debugging: it sends every tick to an attached editor, and pauses when asked.

use std::path::Path;

use mien_base::ids::Name;
use mien_base::time::TICKS_PER_SECOND;
use mien_replay::breakpoint::{ActiveBreakpoints, BreakpointHit};
use mien_replay::link::{self, Disconnected, EditorConnection, FromGame, Listener, ToGame};
use mien_replay::recording::check_value;
use mien_sim::protocol::Stimulus;
use mien_sim::simulation::{Input, Simulation};

use super::{Error, ErrorKind, Game};

const ASKED: &str = "The editor has paused the characters.";

pub(super) struct Debugger {
    // Declared before `listener` so that it drops first: the listener's threads end only once the session is gone.
    session: Option<DebugSession>,
    listener: Listener,
}

/// One editor's attachment to the game. When it ends, the characters resume.
struct DebugSession {
    editor: EditorConnection,
    active_breakpoints: ActiveBreakpoints,
    pace: RunMode,
}

enum RunMode {
    Running,
    Paused(String),
    Ticks(u32),
    /// Runs until this character makes a choice. `None` is any character.
    UntilChoice(Option<Name>),
}

impl Game {
    /// Lets a Mien editor of the same user, on the same machine, attach to this game. It is listed there as `name`.
    ///
    /// This opens a port on the loopback interface, and writes its token to a file that only the user can read, in their
    /// data folder or else in `MIEN_GAMES`. Leave it out of a game that you ship.
    pub fn listen(&mut self, name: &str) -> Result<(), Error> {
        let folder = link::games_folder()
            .ok_or_else(|| Error::new(ErrorKind::Io, "This user has no data folder. Name a folder in MIEN_GAMES."))?;
        self.listen_in(name, &folder)
    }

    /// Unstable: for Mien's own tests, which each need a folder of their own.
    #[doc(hidden)]
    pub fn listen_in(&mut self, name: &str, folder: &Path) -> Result<(), Error> {
        let listener = Listener::open(name, folder).map_err(|error| {
            Error::new(
                ErrorKind::Io,
                format!("Cannot listen for an editor: {error}. Check the permissions of {}.", folder.display()),
            )
        })?;
        self.debugger = Some(Debugger { session: None, listener });
        Ok(())
    }

    /// Closes the port, and disconnects any editor.
    pub fn stop_listening(&mut self) {
        self.debugger = None;
    }

    /// Whether an editor is attached, as of the last frame.
    pub fn is_attached(&self) -> bool {
        self.debugger.as_ref().is_some_and(|debugger| debugger.session.is_some())
    }

    /// Why the characters are paused, if an editor has paused them. A game should then move its own world only by
    /// the ticks that [`advance`](Self::advance) gives, which are those that the editor steps. It must keep calling that
    /// with the real frame time, since the editor's messages are handled there.
    pub fn paused(&self) -> Option<&str> {
        if let RunMode::Paused(reason) = &self.debugger.as_ref()?.session.as_ref()?.pace { Some(reason) } else { None }
    }

    pub(super) fn poll_editor(&mut self) {
        let Some(debugger) = &mut self.debugger else { return };
        if let Some(editor) = debugger.listener.arrival() {
            debugger.session =
                Some(DebugSession { editor, active_breakpoints: ActiveBreakpoints::default(), pace: RunMode::Running });
            self.send_start_to_editor();
        }
        while let Some(session) = self.debugger.as_mut().and_then(|debugger| debugger.session.as_mut()) {
            match session.editor.hear() {
                Ok(Some(ToGame::Input(input))) => self.take_from_editor(input),
                Ok(Some(request)) => session.obey(request, &self.simulation),
                Ok(None) => return,
                Err(Disconnected) => self.debugger.iter_mut().for_each(|debugger| debugger.session = None),
            }
        }
    }

    /// Sends the editor the state from which its copy of the run begins.
    pub(super) fn send_start_to_editor(&mut self) {
        if let Some(debugger) = &mut self.debugger
            && let Some(session) = &mut debugger.session
        {
            session.active_breakpoints.forget();
            session.active_breakpoints.arm(&self.simulation);
            let start = FromGame::Start { run: Box::new(self.simulation.clone()), folder: self.folder.clone() };
            debugger.session.take_if(|session| session.editor.tell(start).is_err());
        }
    }

    fn take_from_editor(&mut self, input: Input) {
        match input {
            Input::Reload { program, renames } => self.change_program(program, renames),
            Input::Stimulus(Stimulus::Say { text, to }) => _ = self.say(&text, to.and_then(|name| self.find(&name))),
            Input::Stimulus(stimulus) if stimulus.is_for_a_game() => _ = self.pending.tell(stimulus),
            Input::Stimulus(_) | Input::HostBatch(_) => {}
        }
    }
}

impl Debugger {
    /// Sends the editor the tick that has just run, and pauses if a breakpoint or a step asks for it.
    pub fn follow(&mut self, inputs: Vec<Input>, simulation: &Simulation) {
        self.session.take_if(|session| session.follow(inputs, simulation).is_err());
    }
}

impl DebugSession {
    fn obey(&mut self, request: ToGame<Input>, simulation: &Simulation) {
        match (request, &mut self.pace) {
            (ToGame::Run, pace) => *pace = RunMode::Running,
            (ToGame::Pause, RunMode::Paused(_)) | (ToGame::Input(_) | ToGame::StillHere, _) => {}
            (ToGame::Pause, pace) => *pace = RunMode::Paused(ASKED.to_owned()),
            (ToGame::Tick, RunMode::Ticks(left)) => *left = left.saturating_add(1),
            (ToGame::Tick, pace) => *pace = RunMode::Ticks(1),
            (ToGame::UntilChoice(of), pace) => *pace = RunMode::UntilChoice(of),
            (ToGame::Breakpoints(breakpoints), _) => {
                self.active_breakpoints = ActiveBreakpoints::new(&breakpoints);
                self.active_breakpoints.arm(simulation);
            }
        }
    }

    fn follow(&mut self, inputs: Vec<Input>, simulation: &Simulation) -> Result<(), Disconnected> {
        let check = simulation.tick().is_multiple_of(TICKS_PER_SECOND).then(|| check_value(simulation));
        self.editor.tell(FromGame::Tick { inputs, check })?;
        match (self.active_breakpoints.check(simulation), &mut self.pace) {
            (Some(hit), _) => return self.stop(Some(hit)),
            (_, RunMode::UntilChoice(of)) if simulation.has_chosen(of.as_ref()) => return self.stop(None),
            (_, RunMode::Ticks(left @ 2..)) => *left -= 1,
            (_, pace @ RunMode::Ticks(_)) => *pace = RunMode::Paused(ASKED.to_owned()),
            _ => {}
        }
        Ok(())
    }

    fn stop(&mut self, hit: Option<BreakpointHit>) -> Result<(), Disconnected> {
        self.pace =
            RunMode::Paused(hit.as_ref().map_or(ASKED.to_owned(), |hit| format!("At a breakpoint: {}", hit.text)));
        self.editor.tell(FromGame::Stopped { hit })
    }
}
