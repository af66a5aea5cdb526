//! The data from which the canvas draws a state machine.

use egui::Pos2;

use crate::canvas::{EdgeEnd, Note};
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
    /// The centre, in canvas units. A state is 44 high and from 120 to 240 wide.
    pub pos: Pos2,
    pub is_start: bool,
    pub is_end: bool,
    pub tags: Vec<String>,
    /// Under the state, such as "ends here 61%".
    pub caption: String,
    /// Who is in the state, such as "Anna". Makes it glow.
    pub badge: String,
    /// A marker, with its message on hover.
    pub problem: Option<(MessageLevel, String)>,
    /// `Some(is_enabled)` if the state has a breakpoint.
    pub breakpoint: Option<bool>,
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
    /// From 0 to 1. Sets the colour and the width.
    pub heat: Option<f32>,
    /// After the name, such as "80%".
    pub value: String,
    /// Under the name, such as how many draws the value rests on.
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
    },
    Connect {
        from: u64,
        to: u64,
    },
    /// Attach one end of a transition to another state.
    Reconnect {
        edge: u64,
        end: EdgeEnd,
        node: u64,
    },
}

impl TransitionEdge {
    /// The text under the name: what blocks the transition, or else its detail.
    pub(super) fn second_row(&self) -> &str {
        self.blocked.as_deref().unwrap_or(&self.detail)
    }
}
