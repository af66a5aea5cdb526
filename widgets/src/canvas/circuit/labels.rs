//! Tooltips and accessible labels for the parts of a controller.

use super::{Circuit, CircuitWire, InputPort, InputSource, NodeCard};
use crate::canvas::accessibility::joined;
use crate::canvas::hit::CanvasHit;
use crate::canvas::{CanvasItem, EdgeEnd};
use crate::numbers;

/// Formats a value in about six characters. A missing value is a dash.
pub fn format_value(value: Option<f64>) -> String {
    let Some(value) = value else { return "–".to_owned() };
    let digits = match value.abs() {
        // A signal that has faded away.
        size if size < 0.0005 && !numbers::is_short(size) => return "0.00".to_owned(),
        ..10.0 => numbers::fixed(value.abs(), 2),
        ..100.0 => numbers::fixed(value.abs(), 1),
        ..100_000.0 => format!("{:.0}", value.abs()),
        _ => format!("{:.0e}", value.abs()),
    };
    let digits = if digits.len() > 6 { numbers::within(value.abs(), 6) } else { digits };
    if value < 0.0 { format!("−{digits}").replace("−~", "~−") } else { digits }
}

/// The text in an input's number box.
pub fn box_text(input: &InputPort) -> String {
    match input.source {
        InputSource::Number(number) | InputSource::Setting(number) => numbers::within(number, 6).replace('-', "−"),
        InputSource::Unset(word, _) => word.to_owned(),
        InputSource::Broken => "?".to_owned(),
        InputSource::Wired(_) | InputSource::Spare => format_value(None),
    }
}

pub fn port(card: &NodeCard, port: usize, end: EdgeEnd) -> String {
    match (end, card.inputs.get(port)) {
        (EdgeEnd::To, Some(input)) => format!("Port into {}, {}", title(card), input.name),
        _ => format!("Port from {}", card.output_name(port)),
    }
}

pub fn number(card: &NodeCard, input: &InputPort) -> String {
    format!("Number of {}, {}: {}", title(card), input.name, box_text(input))
}

/// Outputs get a prefix, since one often has the name of the node that feeds it.
pub fn title(card: &NodeCard) -> String {
    if card.outputs.is_empty() { format!("output {}", card.name) } else { card.name.clone() }
}

impl Circuit<'_> {
    pub(super) fn value_of(&self, signal: Option<usize>) -> Option<f64> {
        self.readings.now(signal?)
    }

    pub(super) fn card_text(&self, card: &NodeCard) -> (String, String) {
        let noun = if card.outputs.is_empty() { "Output" } else { "Node" };
        let (value, problem) =
            (format_value(self.value_of(card.signal)), card.problem.as_ref().map_or("", |(_, why)| why));
        (format!("{noun} {}", card.name), joined(". ", &[card.kind, &card.caption, &value, problem]))
    }

    pub(super) fn wire_text(&self, wire: &CircuitWire) -> (String, String) {
        let ends = self.cards.get(wire.from.0).zip(self.cards.get(wire.to.0));
        let Some((from, to)) = ends else { return Default::default() };
        let input = to.inputs.get(wire.to.1).map_or("", |input| &input.name);
        (
            format!("Wire from {} to {}, {input}", from.output_name(wire.from.1), title(to)),
            format_value(self.strength(wire)),
        )
    }

    pub(super) fn tooltip(&self, hit: CanvasHit, index: usize, is_readable: bool) -> Option<String> {
        match hit {
            CanvasHit::Item(CanvasItem::Node(_)) => {
                let card = self.cards.get(index)?;
                let is_cut = card.name.chars().count() > 30 || card.caption.chars().count() > 28;
                let advice = if card.opens { "Double-click to open it." } else { "" };
                let words = || joined("\n", &[&title(card), &self.card_text(card).1, &card.note, advice]);
                (!is_readable || is_cut || card.opens || card.problem.is_some() || !card.note.is_empty()).then(words)
            }
            CanvasHit::Item(CanvasItem::Edge(_)) | CanvasHit::EdgeEnd(..) => {
                let (ends, strength) = self.wire_text(&self.wires[index]);
                Some(format!("{ends}: {strength}"))
            }
            CanvasHit::Socket(socket, end) => Some(port(&self.cards[index], socket.port, end)),
            CanvasHit::Number(_) => Some("Drag from side to side, or click to type.".to_owned()),
            CanvasHit::Item(CanvasItem::Note(_)) | CanvasHit::Fold(_) => None,
        }
    }
}
