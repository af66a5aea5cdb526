//! Copying, pasting and reordering the items of a list or a map, such as steps and rules.

use mien_base::ids::free_name;
use mien_json::{Content, Edit, JsonNode, Pointer};
use mien_program::files::project::Document;
use serde_json::json;

use crate::Change;
use crate::assets::with_article;

/// A list, or a map of named items. It need not be in the file yet.
pub struct ItemList<'a> {
    pub document: &'a Document,
    pub pointer: &'a Pointer,
    /// The word for one item, such as "step".
    pub noun: &'a str,
    pub is_named: bool,
}

impl ItemList<'_> {
    fn node(&self) -> Option<&JsonNode> {
        self.document.root()?.at(self.pointer)
    }

    /// The items in their order. A `note` about the map itself is among them.
    fn places(&self) -> Vec<Pointer> {
        let Some(node) = self.node() else { return Vec::new() };
        let named = node.members().iter().map(|member| self.pointer.key(&member.key));
        named.chain((0..node.items().len()).map(|index| self.pointer.index(index))).collect()
    }

    fn position(&self, item: &Pointer) -> Option<usize> {
        self.places().iter().position(|place| place == item)
    }

    /// The text for the clipboard.
    pub fn copy(&self, item: &Pointer) -> Option<String> {
        let mut copied = json!({"kind": self.noun, "item": self.document.root()?.at(item)?.to_value()});
        if let Some(name) = item.key_at(self.pointer.0.len()) {
            copied["name"] = json!(name);
        }
        Some(mien_json::pretty(&copied))
    }

    /// Adds a copied item after another, or at the end, and returns its place. `fits` gets its noun and its JSON.
    pub fn paste(
        &self,
        text: &str,
        after: Option<&Pointer>,
        fits: impl Fn(&str, &JsonNode) -> bool,
    ) -> Result<(Change, Pointer), String> {
        let advice = format!("Copy {} first.", with_article(self.noun));
        let copied = mien_json::parse(text, &mut Vec::new());
        let field = |key: &str| copied.as_ref()?.get(key);
        let item = field("item").filter(|item| matches!(item.content, Content::Object(_)));
        let Some((noun, item)) = field("kind").and_then(JsonNode::text).zip(item) else {
            return Err(format!("There is nothing here to paste. {advice}"));
        };
        if !fits(noun, item) {
            return Err(format!("The {noun} on the clipboard does not belong in this list. {advice}"));
        }
        let count = self.places().len();
        let end = if self.is_named {
            let is_taken = |name: &str| name == "note" || self.node().is_some_and(|map| map.get(name).is_some());
            self.pointer.key(&free_name(field("name").and_then(JsonNode::text).unwrap_or(self.noun), is_taken))
        } else {
            self.pointer.index(count)
        };
        let to = after.and_then(|item| self.position(item)).map_or(count, |index| index + 1);
        let moves = (to + 1..=count).rev().map(|index| vec![Edit::MoveUp(self.moved(&end, index))]);
        let change = self.in_turn("Paste", [vec![Edit::Set(end.clone(), item.to_value())]].into_iter().chain(moves))?;
        Ok((change, self.moved(&end, to)))
    }

    /// Moves an item to where another is, and returns its new place. Comments above an item stay with it.
    pub fn move_to(&self, item: &Pointer, other: &Pointer) -> Result<(Change, Pointer), String> {
        let (from, to) = self.position(item).zip(self.position(other)).ok_or("It is no longer in this list.")?;
        let batches: Vec<Vec<_>> = if from < to {
            vec![self.places().drain(from + 1..=to).map(Edit::MoveUp).collect()]
        } else {
            (to + 1..=from).rev().map(|index| vec![Edit::MoveUp(self.moved(item, index))]).collect()
        };
        Ok((self.in_turn("Move", batches)?, self.moved(item, to)))
    }

    /// The pointer to an item once it is at `index`.
    fn moved(&self, item: &Pointer, index: usize) -> Pointer {
        if self.is_named { item.clone() } else { self.pointer.index(index) }
    }

    /// One change from batches of edits, each of which refers to the result of the one before.
    fn in_turn(&self, verb: &str, batches: impl IntoIterator<Item = Vec<Edit>>) -> Result<Change, String> {
        let (path, storage) = (self.document.path(), self.document.storage());
        let edited = |text: String, edits: Vec<Edit>| Document::from_text(path, text.into(), storage)?.edited(&edits);
        let text = batches.into_iter().try_fold(self.document.text().to_string(), edited);
        let text = text.ok_or_else(|| format!("{} is too broken to edit. See Problems.", path.display()))?;
        Ok(Change::new(format!("{verb} {}", with_article(self.noun))).write(path, text))
    }
}
