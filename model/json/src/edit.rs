//! Changes values by splicing the text, so that comments, order and spacing around them stay.

use std::ops::Range;

use serde_json::Value;

use crate::patch::Patch;
use crate::print::{Style, labelled, spreads};
use crate::{Content, JsonNode, Pointer, Segment, inline};

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// One change. The pointers of a batch all refer to the document as it was before the batch.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Sets a value, creating any missing parents. An index past the end of a list appends.
    Set(Pointer, Value),
    Remove(Pointer),
    RenameKey(Pointer, String),
    /// Trades places with the member or item before. The comment lines above each go with it.
    MoveUp(Pointer),
}

/// Replaces a range of bytes.
pub type Splice = (Range<usize>, String);

/// The text after `edits`. `root` is the tree of `text`.
pub fn apply(text: &str, root: &JsonNode, edits: &[Edit]) -> String {
    let mut patch = Patch::default();
    edits.iter().for_each(|edit| patch.add(edit));
    let first_key = root.members().first().map(|member| member.key_span.start as usize);
    let style = Style {
        newline: ["\r\n", "\n", "\r"].into_iter().find(|ending| text.contains(ending)).unwrap_or("\n"),
        unit: first_key.and_then(|start| leading_space(text, start)).filter(|unit| !unit.is_empty()).unwrap_or("  "),
    };
    let mut splicer = Splicer { text, style, splices: Vec::new() };
    splicer.patch(root, &patch, 0);
    splice(text, splicer.splices)
}

/// Applies the splices, which may be in any order. Bytes in overlapping ranges are removed once.
pub fn splice(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in splices {
        result.push_str(&text[copied..range.start.max(copied)]);
        result.push_str(&replacement);
        copied = copied.max(range.end);
    }
    result + &text[copied..]
}

struct Splicer<'a> {
    text: &'a str,
    style: Style<'a>,
    splices: Vec<Splice>,
}

impl Splicer<'_> {
    fn patch(&mut self, node: &JsonNode, patch: &Patch<'_>, depth: usize) {
        let needs_another_sort =
            patch.children.iter().any(|(segment, child)| !holds(node, segment) && child.created().is_some());
        if patch.value.is_some() || needs_another_sort {
            patch.created().iter().for_each(|value| self.replace(node, value, depth));
        } else if !patch.children.is_empty() {
            self.patch_children(node, patch, depth);
        }
    }

    fn replace(&mut self, node: &JsonNode, value: &Value, depth: usize) {
        match value {
            Value::Array(items) if !items.is_empty() && items.len() == node.items().len() => {
                node.items().iter().zip(items).for_each(|(node, item)| self.replace(node, item, depth + 1));
            }
            _ if inline(&node.to_value()) == inline(value) => {}
            _ => {
                let indent = line_indent(self.text, node.span.start as usize);
                self.splices.push((node.span.range(), self.style.print(value, depth, indent)));
            }
        }
    }

    fn patch_children(&mut self, node: &JsonNode, patch: &Patch<'_>, depth: usize) {
        let members = node.members().iter().map(|member| (member.key_span.start, &member.value));
        let children: Vec<_> = members.chain(node.items().iter().map(|item| (item.span.start, item))).collect();
        let ranges: Vec<_> = children.iter().map(|(start, child)| *start as usize..child.span.end as usize).collect();
        let mut kept = vec![true; children.len()];
        let (mut added, mut moved) = (Vec::new(), Vec::new());
        let first_splice = self.splices.len();
        for (segment, child) in patch.children.iter().filter(|(segment, _)| holds(node, segment)) {
            let (key, position) = match (segment, &node.content) {
                (Segment::Key(key), Content::Object(object)) => (Some(&**key), object.position(key)),
                (Segment::Index(index), _) => (None, Some(*index).filter(|&index| index < children.len())),
                _ => continue,
            };
            match position {
                None => added.extend(child.created().map(|value| (key, value))),
                Some(index) if child.removed => kept[index] = false,
                Some(index) => {
                    moved.extend(child.moved_up.then_some(index));
                    if let Some((key, member)) = child.new_key.zip(node.members().get(index)) {
                        self.splices.push((member.key_span.range(), Value::from(key).to_string()));
                    }
                    self.patch(children[index].1, child, depth + 1);
                }
            }
        }
        if !moved.is_empty() {
            let gap_starts = [node.span.start as usize + 1].into_iter().chain(ranges.iter().map(|range| range.end));
            let slots = gap_starts.zip(&ranges).enumerate().filter(|&(index, _)| kept[index]);
            let slots = slots.map(|(index, (gap_start, range))| {
                (comments_above(self.text, gap_start..range.start)..range.end, moved.contains(&index))
            });
            self.reorder(&slots.collect::<Vec<_>>(), first_splice);
        }
        if !added.is_empty() || kept.contains(&false) {
            self.reshape(node, &ranges, &kept, &added, depth);
        }
    }

    /// Swaps each marked child's text with the one before it, including the splices from `first_splice` on that fall
    /// inside it.
    fn reorder(&mut self, slots: &[(Range<usize>, bool)], first_splice: usize) {
        let inner = self.splices.split_off(first_splice);
        let edited = |slot: &Range<usize>| {
            let own = inner.iter().filter(|(range, _)| slot.contains(&range.start));
            let own = own.map(|(range, text)| (range.start - slot.start..range.end - slot.start, text.clone()));
            splice(&self.text[slot.clone()], own.collect())
        };
        let mut texts: Vec<_> = slots.iter().map(|(slot, _)| edited(slot)).collect();
        (1..slots.len()).filter(|&index| slots[index].1).for_each(|index| texts.swap(index - 1, index));
        self.splices.extend(slots.iter().map(|(slot, _)| slot.clone()).zip(texts));
    }

    /// Removes and appends children, and fixes the commas to match the file's style.
    fn reshape(
        &mut self,
        node: &JsonNode,
        ranges: &[Range<usize>],
        kept: &[bool],
        added: &[(Option<&str>, Value)],
        depth: usize,
    ) {
        let (text, newline) = (self.text, self.style.newline);
        let inside = node.span.start as usize + 1..node.span.end as usize - 1;
        let outer_indent = line_indent(text, inside.start);
        let has_trailing_comma = ranges.last().is_some_and(|last| comma_after(text, last.end).is_some());
        let last_kept = kept.iter().rposition(|&kept| kept).map(|index| ranges[index].end);
        let tail = inside.start + text[inside.clone()].trim_end().len();

        let is_object = matches!(node.content, Content::Object(_));
        let own_lines = match ranges.last() {
            Some(last) => leading_space(text, last.start).is_some() || text[last.end..inside.end].contains(LINE_ENDS),
            None => {
                text[inside.clone()].contains(LINE_ENDS)
                    || spreads(depth, is_object, added.iter().map(|(_, value)| value))
            }
        };
        let deeper = format!("{outer_indent}{}", self.style.unit);
        let indent = ranges.last().and_then(|last| leading_space(text, last.start)).unwrap_or(&deeper);
        let mut appended = String::new();
        for (position, (key, value)) in added.iter().enumerate() {
            if own_lines {
                appended +=
                    &format!("{newline}{indent}{}", labelled(*key, &self.style.print(value, depth + 1, indent)));
            } else {
                appended += if last_kept.is_some() || position > 0 { " " } else { "" };
                appended += &labelled(*key, &inline(value));
            }
            appended += if has_trailing_comma || position + 1 < added.len() { "," } else { "" };
        }
        if own_lines && !added.is_empty() && !text[tail..inside.end].contains(LINE_ENDS) {
            appended += &format!("{newline}{outer_indent}");
        }

        ranges.iter().zip(kept).filter(|(_, kept)| !**kept).for_each(|(range, _)| self.remove(range));
        if let Some(end) = last_kept.filter(|_| kept.last() == Some(&false))
            && let Some(next) = ranges.iter().find(|range| range.start >= end)
            && text[end..next.start].trim_end_matches([' ', '\t']) == ","
        {
            // Removes the space after the comma too, which would otherwise be left at the end.
            self.splices.push((end + 1..next.start, String::new()));
        }
        match last_kept.map(|end| (end, comma_after(text, end))) {
            Some((end, None)) if !added.is_empty() => self.splices.push((end..end, ",".to_owned())),
            Some((_, Some(comma))) if added.is_empty() && !has_trailing_comma => {
                self.splices.push((comma..comma + 1, String::new()));
            }
            None if added.is_empty() && !text[inside.clone()].contains('/') => {
                self.splices.push((inside, String::new()))
            }
            _ => {}
        }
        self.splices.push((tail..tail, appended));
    }

    fn remove(&mut self, range: &Range<usize>) {
        let text = self.text;
        let mut end = range.end;
        if let Some(comma) = comma_after(text, end) {
            if text[end..comma].trim().is_empty() {
                end = comma + 1;
            } else {
                self.splices.push((comma..comma + 1, String::new()));
            }
        }
        let rest = text[end..].trim_start_matches([' ', '\t']);
        let removed = if rest.starts_with(LINE_ENDS) {
            text[..range.start].trim_end().len()..end
        } else if rest.starts_with(['}', ']']) {
            text[..range.start].trim_end_matches([' ', '\t']).len()..end
        } else {
            range.start..text.len() - rest.len()
        };
        self.splices.push((removed, String::new()));
    }
}

/// Whether `node` is the sort of container that `segment` leads into.
fn holds(node: &JsonNode, segment: &Segment) -> bool {
    matches!((segment, &node.content), (Segment::Key(_), Content::Object(_)) | (Segment::Index(_), Content::List(_)))
}

/// Where the comment lines that end the `gap` between two values begin; its end, if there are none.
fn comments_above(text: &str, gap: Range<usize>) -> usize {
    let is_comment = |line: &str| line.trim().is_empty() || line.trim_start().starts_with("//");
    match text[gap.clone()].split_once(LINE_ENDS) {
        Some((first, rest)) if !first.contains("/*") && rest.split(LINE_ENDS).all(is_comment) => {
            gap.end - rest.trim_start().len()
        }
        _ => gap.end,
    }
}

/// The comma that follows a value, past spaces and comments.
fn comma_after(text: &str, value_end: usize) -> Option<usize> {
    let mut rest = text[value_end..].trim_start();
    while rest.starts_with('/') {
        let (opener, body) = rest.split_at_checked(2)?;
        let parts = if opener == "//" { body.split_once(LINE_ENDS) } else { body.split_once("*/") };
        rest = parts?.1.trim_start();
    }
    rest.starts_with(',').then(|| text.len() - rest.len())
}

/// The spaces before `position`, if it is the first thing on its line.
fn leading_space(text: &str, position: usize) -> Option<&str> {
    let before = text[..position].trim_end_matches([' ', '\t']);
    before.ends_with(LINE_ENDS).then(|| &text[before.len()..position])
}

fn line_indent(text: &str, position: usize) -> &str {
    let line = &text[text[..position].rfind(LINE_ENDS).map_or(0, |newline| newline + 1)..position];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
