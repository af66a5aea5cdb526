use std::cell::RefCell;
use std::path::{Path, PathBuf};

use mien_model::unstable::diagnostic::Span;
use mien_model::unstable::exchange::Stimulus;
use mien_model::unstable::ids::Name;
use mien_model::unstable::json::Pointer;
use mien_model::unstable::program::{Program, Symbol};
use mien_model::unstable::runner::{self, Progress, View};
use mien_model::unstable::simulation::Input;

use super::command::Command;
use super::debug::{DebugRequest, Marked};
use super::subject::Subject;
use super::workspace::Workspace;
use crate::editor::{Change, Editor, Side};

/// What a panel can read, and where it leaves its requests.
#[derive(Clone, Copy)]
pub struct Cx<'a> {
    pub editor: &'a Editor,
    pub view: &'a View,
    pub subject: &'a Subject,
    /// The place that the user was just sent to. A form opens it and scrolls there.
    pub spotlight: Option<&'a (PathBuf, Pointer)>,
    pub workspace: Workspace,
    pub marked: &'a Marked,
    /// Of a long seek or search.
    pub progress: Option<Progress>,
    pub requests: &'a RefCell<Vec<Request>>,
}

/// Something that the user asked for.
#[derive(Debug)]
pub enum Request {
    Command(Command),
    /// A change, or why it cannot be made.
    Apply(Result<Change, String>),
    /// A change that is part of a drag.
    Preview(Change),
    AbortGesture,
    Settle(PathBuf, Side),
    Rename(Symbol, String),
    AskNewName(Symbol),
    ListUses(Symbol),
    Run(runner::Command),
    Focus(Name),
    /// Changes a trait for this run only.
    Adjust {
        pole: Name,
        value: f64,
    },
    Open(PathBuf),
    Close(PathBuf),
    GoTo(PathBuf, Span),
    OpenProject(PathBuf),
    Alert(Option<String>),
    /// A few words for the top bar.
    Status(String),
    Debug(DebugRequest),
}

impl Request {
    pub fn is_edit(&self) -> bool {
        matches!(
            self,
            Self::Apply(_)
                | Self::Preview(_)
                | Self::AbortGesture
                | Self::Rename(..)
                | Self::Adjust { .. }
                | Self::Alert(_)
        )
    }
}

impl<'a> Cx<'a> {
    pub fn draft(self) -> &'a Program {
        self.editor.draft()
    }

    pub fn ask(self, request: Request) {
        self.requests.borrow_mut().push(request);
    }

    pub fn apply(self, change: Change) {
        self.ask(Request::Apply(Ok(change)));
    }

    pub fn open(self, path: &Path) {
        self.ask(Request::Open(path.to_owned()));
    }

    pub fn run(self, command: runner::Command) {
        self.ask(Request::Run(command));
    }

    pub fn stimulate(self, stimulus: Stimulus) {
        self.run(runner::Command::Input(Input::Stimulus(stimulus)));
    }
}
