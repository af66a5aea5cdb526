//! The `takes` field: which arms a posture or a gesture has to itself.

use mien_json::{Edit, JsonNode};
use serde_json::json;

use super::JsonForm;

pub const ARMS: [(&str, &str); 2] = [("left_arm", "Takes left arm"), ("right_arm", "Takes right arm")];

pub fn taken_arms(form: &JsonForm<'_>) -> [bool; 2] {
    let written = form.at("takes").items().iter().filter_map(JsonNode::text);
    ARMS.map(|(arm, _)| written.clone().any(|word| word.eq_ignore_ascii_case(arm)))
}

pub fn take_arms(form: &JsonForm<'_>, taken: [bool; 2]) -> Edit {
    let arms: Vec<_> = ARMS.into_iter().zip(taken).filter(|(_, is_taken)| *is_taken).map(|((arm, _), _)| arm).collect();
    let pointer = form.pointer.key("takes");
    if arms.is_empty() { Edit::Remove(pointer) } else { Edit::Set(pointer, json!(arms)) }
}

/// The edit that swaps left and right in `takes`, if that changes anything.
pub fn swap_arms(form: &JsonForm<'_>) -> Option<Edit> {
    let [left, right] = taken_arms(form);
    (left != right).then(|| take_arms(form, [right, left]))
}
