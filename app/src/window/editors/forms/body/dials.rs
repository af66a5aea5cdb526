//! The fields of one shape: a posture, or a key frame.

use egui::Ui;
use mien_editor::Change;
use mien_json::{Edit, JsonNode, Pointer};
use mien_program::defs::body::{Axis, Joint, PoseParam, PoseValues};
use mien_widgets::controls::{self, Button, SliderRow, section};
use mien_widgets::theme::space;
use serde_json::{Value, json};

use super::{BodyEditorState, BodyPage, JsonForm, joints};

/// Each dial with its label and slider step, as in the next two tables.
const FACE: [(PoseParam, &str, f64); 5] = [
    (PoseParam::Smile, "Smile", 0.05),
    (PoseParam::Frown, "Frown", 0.05),
    (PoseParam::BrowsUp, "Brows up", 0.05),
    (PoseParam::MouthOpen, "Mouth open", 0.05),
    (PoseParam::EyesClosed, "Eyes closed", 0.05),
];
const GRIPS: [(PoseParam, &str, f64); 2] =
    [(PoseParam::LeftGrip, "Left grip", 0.05), (PoseParam::RightGrip, "Right grip", 0.05)];
const STANCE: [(PoseParam, &str, f64); 4] = [
    (PoseParam::ShiftLeft, "Hips left, m", 0.01),
    (PoseParam::ShiftUp, "Hips up, m", 0.01),
    (PoseParam::ShiftForward, "Hips forward, m", 0.01),
    (PoseParam::Away, "From the other, °", 1.0),
];

/// Returns whether anything was changed, as do the other `show_` functions here.
pub fn show(ui: &mut Ui, shape: &JsonForm<'_>, state: &mut BodyEditorState) -> bool {
    match state.page {
        BodyPage::Face => {
            show_group(ui, shape, "Face", &FACE) | show_group(ui, shape, "From a flat hand to a fist", &GRIPS)
        }
        _ => show_joints(ui, shape, &mut state.joint) | show_group(ui, shape, "Stance", &STANCE),
    }
}

fn show_group(ui: &mut Ui, shape: &JsonForm<'_>, title: &str, dials: &[(PoseParam, &str, f64)]) -> bool {
    section(ui, title);
    dials.iter().fold(false, |is_changed, &(dial, label, step)| {
        let is_moved = slider(ui, shape, dial, label, step);
        field(shape, &dial.path()).problems_within(ui);
        is_changed || is_moved
    })
}

fn show_joints(ui: &mut Ui, shape: &JsonForm<'_>, joint: &mut Joint) -> bool {
    joints::show(ui, joint, |joint| angles(joint).any(|dial| value(shape, dial) != 0.0));
    let (joint, mut is_changed) = (*joint, false);
    section(ui, &format!("{}, in degrees", joints::title(joint)));
    ui.push_id(joint.name(), |ui| {
        for axis in Axis::ALL.into_iter().filter(|&axis| !PoseParam::Angle(joint, axis).is_fixed()) {
            is_changed |= slider(ui, shape, PoseParam::Angle(joint, axis), joints::meaning(joint, axis), 1.0);
        }
    });
    is_changed |= show_tools(ui, shape, joint);

    let all_joints = shape.at("joints");
    all_joints.problems_within(ui);
    for unknown in all_joints.members().filter(|member| Joint::named(&member.key).is_none()) {
        if ui.add(Button::link(&format!("Remove {}", unknown.key))).clicked() {
            all_joints.at(&unknown.key).remove();
        }
    }
    is_changed
}

fn show_tools(ui: &mut Ui, shape: &JsonForm<'_>, joint: Joint) -> bool {
    let mut asked = None;
    let reflected = |dial: PoseParam| {
        let (twin, sign) = dial.mirrored();
        (twin, sign * value(shape, dial))
    };
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        let mut tool = |label, tooltip, hindrance, values: Vec<(PoseParam, f64)>| {
            if ui.add(Button::secondary(label).tooltip(tooltip).disabled(hindrance)).clicked() {
                asked = Some((label, values));
            }
        };
        let no_twin = (joint == joint.opposite()).then_some("Choose a joint of an arm or a leg.");
        tool("Copy to other side", "Gives its twin the same angles", no_twin, angles(joint).map(reflected).collect());
        tool("Reset joint", "Puts this joint at ease", None, angles(joint).map(|dial| (dial, 0.0)).collect());
        tool("Mirror", "Swaps left and right in the whole pose", None, PoseParam::all().map(reflected).collect());
        tool("Reset all", "Puts the whole pose at ease", None, PoseParam::all().map(|dial| (dial, 0.0)).collect());
    });
    let Some((label, values)) = asked else { return false };
    let mut edits = edits(shape, &values);
    // `takes` belongs to the whole gesture, so mirroring one key frame leaves it alone.
    if label == "Mirror" && shape.pointer.0.is_empty() {
        edits.extend(super::arms::swap_arms(shape));
    }
    shape.cx.apply(Change::new(label).edit(shape.document.path(), edits));
    true
}

fn angles(joint: Joint) -> impl Iterator<Item = PoseParam> {
    Axis::ALL.into_iter().map(move |axis| PoseParam::Angle(joint, axis))
}

fn field<'a>(shape: &JsonForm<'a>, path: &[&str]) -> JsonForm<'a> {
    path.iter().fold(shape.clone(), |form, key| form.at(key))
}

fn value(shape: &JsonForm<'_>, dial: PoseParam) -> f64 {
    field(shape, &dial.path()).node().and_then(JsonNode::number).unwrap_or_default()
}

fn slider(ui: &mut Ui, shape: &JsonForm<'_>, dial: PoseParam, label: &str, step: f64) -> bool {
    let [low, high] = dial.range();
    let gesture = SliderRow::new(label, value(shape, dial), low..=high).step(step).show(ui);
    match gesture {
        Some(controls::NumberEdit::Finished(value)) => {
            let change = Change::new(format!("Change {}", dial.words()));
            shape.cx.apply(change.edit(shape.document.path(), edits(shape, &[(dial, value)])));
        }
        _ => field(shape, &dial.path()).follow(gesture, mien_json::number),
    }
    gesture.is_some()
}

/// The edits that set these dials. A dial set to 0 is removed, along with any object that this leaves empty.
fn edits(shape: &JsonForm<'_>, values: &[(PoseParam, f64)]) -> Vec<Edit> {
    let after =
        |dial: PoseParam| values.iter().find(|(other, _)| *other == dial).map_or(value(shape, dial), |(_, new)| *new);
    let is_spent = |path: &[&str]| {
        let within: Vec<_> = PoseParam::all().filter(|dial| dial.path().starts_with(path)).collect();
        let written = within.iter().filter(|dial| field(shape, &dial.path()).node().is_some()).count();
        within.into_iter().all(|dial| after(dial) == 0.0)
            && field(shape, path).node().map(count_values) == Some(written)
    };
    let (mut edits, mut removed) = (Vec::new(), Vec::<Pointer>::new());
    for &(dial, new) in values {
        let path = dial.path();
        let place = field(shape, &path);
        if new != 0.0 && new != value(shape, dial) {
            edits.push(Edit::Set(place.pointer, mien_json::number(new)));
        } else if new == 0.0 && place.node().is_some() {
            let depth = (1..path.len()).find(|&depth| is_spent(&path[..depth])).unwrap_or(path.len());
            removed.push(field(shape, &path[..depth]).pointer);
        }
    }
    removed.dedup();
    edits.into_iter().chain(removed.into_iter().map(Edit::Remove)).collect()
}

fn count_values(node: &JsonNode) -> usize {
    node.members().iter().map(|member| count_values(&member.value)).sum::<usize>().max(1)
}

/// A shape as a file holds it, in whole degrees and otherwise hundredths.
pub fn written(shape: &PoseValues) -> Value {
    let mut written = json!({});
    for dial in PoseParam::all() {
        let scale = if matches!(dial, PoseParam::Angle(..) | PoseParam::Away) { 1.0 } else { 100.0 };
        let value = (f64::from(shape[dial]) * scale).round() / scale;
        if value != 0.0 {
            *dial.path().into_iter().fold(&mut written, |inner, key| &mut inner[key]) = mien_json::number(value);
        }
    }
    written
}
