//! The data from which the canvas draws a state machine.

use egui::{Pos2, Vec2};

use crate::canvas::{EdgeEnd, Note, RouteEdit, RoutePart};
use crate::controls::MessageLevel;

/// A state machine, as the canvas sees it.
///
/// The caller may keep the lists between frames and change them in place. The canvas notices by itself when its
/// cached geometry is out of date; a change of heat, pulse, badge or tooltip costs it nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct MachineDiagram<'a> {
    pub nodes: &'a [StateNode],
    pub edges: &'a [TransitionEdge],
    pub notes: &'a [Note],
    /// The legend's label for a heat of 1, if it is not "100%".
    pub hottest: Option<&'a str>,
}

/// A state. Empty text is not drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateNode {
    pub id: u64,
    pub name: String,
    pub kind: StateKind,
    /// The index of the parent that it lies within.
    pub parent: Option<usize>,
    /// The centre, in canvas units. A state is 44 high and from 120 to 240 wide. An open parent is drawn round its states.
    pub pos: Pos2,
    pub is_start: bool,
    /// Whether a parent of it is entered here.
    pub is_inner_start: bool,
    pub is_end: bool,
    pub tags: Vec<String>,
    /// Beside the state, such as "ends here 61%".
    pub caption: String,
    /// Who is in the state, such as "Anna". Makes it glow.
    pub badge: String,
    /// A marker, with its message on hover.
    pub problem: Option<(MessageLevel, String)>,
    /// `Some(is_enabled)` if the state has a breakpoint.
    pub breakpoint: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum StateKind {
    #[default]
    Plain,
    /// A parent, drawn as a box round its states.
    Open,
    /// A parent, drawn in place of its states.
    Folded,
    /// The marker from which the transitions of every state leave.
    Anywhere,
}

/// What a transition waits for, in words such as "on noise" or "after 3 s".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EdgeTrigger {
    pub text: String,
    pub is_timer: bool,
}

/// A transition. Empty text is not drawn, and nor is a transition whose ends are not both in [`MachineDiagram::nodes`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TransitionEdge {
    pub id: u64,
    /// An index into [`MachineDiagram::nodes`].
    pub from: usize,
    /// An index into [`MachineDiagram::nodes`].
    pub to: usize,
    pub name: String,
    pub trigger: Option<EdgeTrigger>,
    /// The middle of its curve, from the point halfway between its states. `None` leaves it to the canvas.
    pub bend: Option<Vec2>,
    /// The middle of its label, from the middle of its curve. `None` leaves it to the canvas.
    pub label_offset: Option<Vec2>,
    /// What is done on the way.
    pub action: String,
    /// From 0 to 1. Sets the colour and the width.
    pub heat: Option<f32>,
    /// After the name, such as "80%".
    pub value: String,
    /// At the foot of the label, such as how many draws the value rests on.
    pub detail: String,
    /// What blocks the transition, such as "needs target_sees_me". Makes it dashed.
    pub blocked: Option<String>,
    pub tooltip: String,
    /// 1 when the transition has just been taken. The caller fades it to 0.
    pub pulse: f32,
    /// `Some(is_enabled)` if the transition has a breakpoint.
    pub breakpoint: Option<bool>,
}

/// What a gesture asks of a machine.
#[derive(Clone, Debug, PartialEq)]
pub enum MachineAction {
    /// A state whose name is not yet in use, with a transition to it from the state `from`, if any.
    AddState {
        name: String,
        pos: Pos2,
        is_end: bool,
        from: Option<u64>,
        /// The parent in whose box it was put.
        parent: Option<u64>,
    },
    /// Show the marker for transitions from anywhere.
    AddAnywhere {
        pos: Pos2,
    },
    /// Fold an open parent, or open a folded one.
    SwitchFold(u64),
    Connect {
        from: u64,
        to: u64,
    },
    Route {
        edge: u64,
        part: RoutePart,
        edit: RouteEdit,
    },
    /// Attach one end of a transition to another state.
    Reconnect {
        edge: u64,
        end: EdgeEnd,
        node: u64,
    },
}

impl StateNode {
    pub fn is_parent(&self) -> bool {
        matches!(self.kind, StateKind::Open | StateKind::Folded)
    }
}

impl TransitionEdge {
    /// The label's last row: what blocks the transition, or else its detail.
    pub(super) fn remark(&self) -> &str {
        self.blocked.as_deref().unwrap_or(&self.detail)
    }

    pub(super) fn trigger_text(&self) -> &str {
        self.trigger.as_ref().map_or("", |trigger| &trigger.text)
    }
}
