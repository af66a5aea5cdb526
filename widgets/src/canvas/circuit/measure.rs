//! The positions of a card's parts, in canvas units.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::{NodeCard, PortPlacement};
use crate::canvas::EdgeEnd;
use crate::canvas::curve::Curve;

pub const HEADER_HEIGHT: f32 = 44.0;
pub const ROW_HEIGHT: f32 = 20.0;
pub const PADDING: f32 = 11.0;
/// From the top to the middle of the name.
pub const TITLE_Y: f32 = 15.0;
const NUMBER_SIZE: Vec2 = vec2(46.0, 16.0);
/// Room for the sign between two numbers in a row.
const SIGN_WIDTH: f32 = 16.0;

impl NodeCard {
    /// Wider for a longer name, in steps that keep its sides on the grid.
    pub fn size(&self) -> Vec2 {
        let letters = |letter: char| if letter >= '\u{2e80}' { 2.0 } else { 1.0 };
        let width = 64.0 + 7.0 * self.name.chars().take(40).map(letters).sum::<f32>();
        let rows = self.rows_before(self.inputs.len()) + self.outputs.len().saturating_sub(1);
        let body = if rows == 0 { 0.0 } else { rows as f32 * ROW_HEIGHT + 6.0 };
        vec2(((width / 20.0).ceil() * 20.0).clamp(200.0, 300.0), HEADER_HEIGHT + body)
    }

    /// How far below the top a port is.
    pub fn port_y(&self, port: usize, end: EdgeEnd) -> f32 {
        match (end, self.inputs.get(port).map(|input| input.place)) {
            (EdgeEnd::From, _) if port > 0 => row_y(self.rows_before(self.inputs.len()) + port - 1),
            (EdgeEnd::To, Some(PortPlacement::Row)) => row_y(self.rows_before(port)),
            (EdgeEnd::To, Some(PortPlacement::Beside)) => row_y(self.rows_before(port).saturating_sub(1)),
            _ => TITLE_Y,
        }
    }

    fn rows_before(&self, input: usize) -> usize {
        usize::from(!self.caption.is_empty()) + self.inputs.rows[..input].last().unwrap_or(&0)
    }

    /// `end` is the end of a wire that attaches to this port.
    pub(super) fn port_pos(&self, rect: Rect, port: usize, end: EdgeEnd) -> Pos2 {
        let x = match (end, self.inputs.get(port).map(|input| input.place)) {
            (EdgeEnd::From, _) => rect.right(),
            (EdgeEnd::To, Some(PortPlacement::Beside)) => self.number_rect(rect, port).left() - SIGN_WIDTH / 2.0,
            (EdgeEnd::To, _) => rect.left(),
        };
        pos2(x, rect.top() + self.port_y(port, end))
    }

    /// Every port that can take this end of a wire.
    pub(super) fn ports(&self, end: EdgeEnd) -> impl Iterator<Item = usize> {
        let count = if end == EdgeEnd::From { self.outputs.len() } else { self.inputs.len() };
        (0..count).filter(move |&port| end == EdgeEnd::From || self.inputs[port].has_port())
    }

    pub(super) fn number_rect(&self, rect: Rect, input: usize) -> Rect {
        let has_neighbour = self.inputs.get(input + 1).is_some_and(|next| next.place == PortPlacement::Beside);
        let right = rect.right() - PADDING + 2.0 - if has_neighbour { NUMBER_SIZE.x + SIGN_WIDTH } else { 0.0 };
        Rect::from_center_size(
            pos2(right - NUMBER_SIZE.x / 2.0, rect.top() + self.port_y(input, EdgeEnd::To)),
            NUMBER_SIZE,
        )
    }
}

pub fn row_y(row: usize) -> f32 {
    HEADER_HEIGHT + 3.0 + (row as f32 + 0.5) * ROW_HEIGHT
}

/// Leaves to the right and arrives from the left, even when it has to turn back.
pub fn wire_curve(from: Pos2, to: Pos2) -> Curve {
    let (ahead, aside) = (to.x - from.x, (to.y - from.y).abs());
    let pull = vec2(if ahead > 0.0 { (ahead / 2.0).max((aside / 4.0).min(40.0)) } else { 60.0 - ahead / 4.0 }, 0.0);
    Curve([from, from + pull, to - pull, to])
}
