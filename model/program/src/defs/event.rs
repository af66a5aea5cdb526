use std::path::PathBuf;

use mien_base::ids::{EventId, Name, SenseId};
use mien_json::diagnostic::Span;

/// Whom an event reaches. The default is its target, and all who perceive its actor.
#[derive(Clone, Copy, Debug, Default)]
pub struct EventDef {
    pub is_private: bool,
    /// Witnesses, and the target too, must perceive the actor or the spot by this sense.
    pub sense: Option<SenseId>,
}

/// A place in a file that sends an event, or listens for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventUse {
    pub event: EventId,
    pub role: EventRole,
    pub file: PathBuf,
    pub span: Span,
    /// The rule, the transition or the entry that it belongs to. `None` for a whole behaviour or profile.
    pub owner: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventRole {
    Sender,
    Listener,
}
