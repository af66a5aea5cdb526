//! What the parts of a controller are called, in tooltips and to assistive technology.

use super::{Card, Circuit, Feed, Input, Wire};
use crate::canvas::accessibility::joined;
use crate::canvas::geometry::Hit;
use crate::canvas::{EdgeEnd, Item};

/// In at most six letters or so. A missing value is a dash.
pub fn reading(value: Option<f64>) -> String {
    let Some(value) = value else { return "–".to_owned() };
    let digits = match value.abs() {
        ..10.0 => format!("{:.2}", value.abs()),
        ..100.0 => format!("{:.1}", value.abs()),
        ..100_000.0 => format!("{:.0}", value.abs()),
        _ => format!("{:.0e}", value.abs()),
    };
    if value <= -0.005 { format!("−{digits}") } else { digits }
}

/// What stands in an input's box.
pub fn boxed(input: &Input) -> String {
    match input.feed {
        Feed::Number(number) | Feed::Setting(number) if number.abs() < 1000.0 => {
            ((number * 1000.0).round() / 1000.0 + 0.0).to_string().replace('-', "−")
        }
        Feed::Unset(word, _) => word.to_owned(),
        Feed::Broken => "?".to_owned(),
        _ => reading(input.number()),
    }
}

pub fn port(card: &Card, port: usize, end: EdgeEnd) -> String {
    match (end, card.inputs.get(port)) {
        (EdgeEnd::To, Some(input)) => format!("Port into {}, {}", title(card), input.name),
        _ => format!("Port from {}", card.output_name(port)),
    }
}

pub fn number(card: &Card, input: &Input) -> String {
    format!("Number of {}, {}: {}", title(card), input.name, boxed(input))
}

/// An output often has the name of the node that feeds it.
pub fn title(card: &Card) -> String {
    if card.outputs.is_empty() { format!("output {}", card.name) } else { card.name.clone() }
}

impl Circuit<'_> {
    pub(super) fn value_of(&self, signal: Option<usize>) -> Option<f64> {
        self.readings.now(signal?)
    }

    pub(super) fn card_words(&self, card: &Card) -> (String, String) {
        let noun = if card.outputs.is_empty() { "Output" } else { "Node" };
        let (value, problem) = (reading(self.value_of(card.signal)), card.problem.as_ref().map_or("", |(_, why)| why));
        (format!("{noun} {}", card.name), joined(". ", &[card.kind, &card.caption, &value, problem]))
    }

    pub(super) fn wire_words(&self, wire: &Wire) -> (String, String) {
        let ends = self.cards.get(wire.from.0).zip(self.cards.get(wire.to.0));
        let Some((from, to)) = ends else { return Default::default() };
        let input = to.inputs.get(wire.to.1).map_or("", |input| &input.name);
        (format!("Wire from {} to {}, {input}", from.output_name(wire.from.1), title(to)), reading(self.strength(wire)))
    }

    pub(super) fn tooltip(&self, hit: Hit, index: usize, is_readable: bool) -> Option<String> {
        match hit {
            Hit::Item(Item::Node(_)) => {
                let card = &self.cards[index];
                let is_cut = card.name.chars().count() > 30 || card.caption.chars().count() > 28;
                let advice = if card.opens { "Double-click to open it." } else { "" };
                let words = || joined("\n", &[&title(card), &self.card_words(card).1, &card.note, advice]);
                (!is_readable || is_cut || card.opens || card.problem.is_some() || !card.note.is_empty()).then(words)
            }
            Hit::Item(Item::Edge(_)) | Hit::EdgeEnd(..) => {
                let (ends, strength) = self.wire_words(&self.wires[index]);
                Some(format!("{ends}: {strength}"))
            }
            Hit::Socket(socket, end) => Some(port(&self.cards[index], socket.port, end)),
            Hit::Number(_) => Some("Drag from side to side, or click to type.".to_owned()),
            Hit::Item(Item::Note(_)) => None,
        }
    }
}
