//! A graph's shapes in canvas units, and how much of them is drawn.

use egui::{Pos2, Rect, Vec2};

use super::curve::Curve;

/// The node rectangles and edge routes that a graph computes for itself.
pub struct GraphShapes {
    /// `Rect::NOTHING` for a node that is hidden, and the title for one that is a box.
    pub nodes: Vec<Rect>,
    /// The nodes that are drawn round others, by index, from the outermost.
    pub boxes: Vec<(usize, Rect)>,
    pub routes: Vec<Option<EdgeRoute>>,
    /// The bounding box of all nodes and routes.
    pub bounds: Option<Rect>,
}

/// Where an edge runs, in canvas units.
#[derive(Clone, Copy, Debug)]
pub struct EdgeRoute {
    /// From the source node's border to the target's.
    pub curve: Curve,
    /// The middle of the curve, from the point halfway between its nodes.
    pub bend: Vec2,
    pub label: Rect,
    /// The point of the curve that the label belongs to.
    pub anchor: Pos2,
    /// The bounding box of the curve and the label.
    pub bounds: Rect,
}

impl EdgeRoute {
    /// The point nearest the curve's middle that its label leaves free.
    pub fn bend_handle(&self) -> Option<Pos2> {
        let places = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.12, 0.88].map(|t| self.curve.at(t));
        places.into_iter().find(|&pos| !self.label.expand(6.0).contains(pos))
    }
}

/// How much is drawn at the present zoom.
#[derive(Clone, Copy, Debug)]
pub struct ZoomDetail {
    pub has_labels: bool,
    pub has_names: bool,
    pub visible_edges: usize,
}
