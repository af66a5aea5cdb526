//! Random batches of edits on randomly laid out text do what they would do to a plain value.

use mien_base::random::Rng;
use mien_json::{Content, Edit, JsonNode, Pointer};
use serde_json::{Value, json};

const CASES: u64 = 10_000;

struct Author {
    dice: Rng,
    names_used: usize,
}

impl Author {
    fn fresh_name(&mut self) -> String {
        self.names_used += 1;
        format!("{}{}", ["k", "挨拶 ", "\"/", "}, "][self.dice.below(4)], self.names_used)
    }

    fn value(&mut self, depth: usize) -> Value {
        let children = 0..self.dice.below(4);
        match self.dice.below(if depth == 0 { 3 } else { 8 }) {
            0 => json!(self.dice.below(100)),
            1 => json!(self.fresh_name()),
            2 => Value::Null,
            3 | 4 => children.map(|_| self.value(depth - 1)).collect(),
            _ => children.map(|_| (self.fresh_name(), self.value(depth - 1))).collect(),
        }
    }

    /// Space between tokens. Each comment holds its own number between angle brackets.
    fn gap(&mut self) -> String {
        self.names_used += 1;
        match self.dice.below(12) {
            0 => format!(" // <{}>, ]\n", self.names_used),
            1 => format!("\n  // <{}>\n  ", self.names_used),
            2 => format!("/* <{}>,\n// }} */", self.names_used),
            3..6 => "\n\t".into(),
            6..9 => " ".into(),
            _ => String::new(),
        }
    }

    fn write(&mut self, value: &Value) -> String {
        let (open, mut children, close): (_, Vec<_>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(|item| self.write(item)).collect(), ']'),
            Value::Object(members) => (
                '{',
                members.iter().map(|(key, value)| format!("{}: {}", json!(key), self.write(value))).collect(),
                '}',
            ),
            scalar => return scalar.to_string(),
        };
        if children.is_empty() || self.dice.below(3) == 0 {
            children.push(String::new());
        }
        let children: Vec<_> = children.iter().map(|child| format!("{}{child}{}", self.gap(), self.gap())).collect();
        format!("{open}{}{close}", children.join(","))
    }

    /// Plans edits within `node`, and gives the value that they should leave. `gone` gets the nodes that they drop.
    fn plan<'a>(
        &mut self,
        node: &'a JsonNode,
        at: &Pointer,
        edits: &mut Vec<Edit>,
        gone: &mut Vec<&'a JsonNode>,
    ) -> Value {
        let is_object = match node.content {
            Content::Object(_) => true,
            Content::List(_) => false,
            _ => return node.to_value(),
        };
        let members = node.members().iter().map(|member| (at.key(&member.key), member.key.to_string(), &member.value));
        let items = node.items().iter().enumerate().map(|(index, item)| (at.index(index), String::new(), item));
        let mut children = Vec::new();
        for (pointer, mut key, child) in members.chain(items) {
            let value = match self.dice.below(8) {
                0 | 1 => {
                    gone.push(child);
                    edits.push(Edit::Remove(pointer));
                    continue;
                }
                2 => {
                    let value = self.value(2);
                    gone.push(child);
                    edits.push(Edit::Set(pointer.clone(), value.clone()));
                    value
                }
                _ => self.plan(child, &pointer, edits, gone),
            };
            if is_object && self.dice.below(6) == 0 {
                key = self.fresh_name();
                edits.push(Edit::RenameKey(pointer.clone(), key.clone()));
            }
            let moves_up = self.dice.below(8) == 0;
            edits.extend(moves_up.then_some(Edit::MoveUp(pointer)));
            children.insert(children.len().saturating_sub(usize::from(moves_up)), (key, value));
        }
        for extra in 0..self.dice.below(5).saturating_sub(2) {
            let (key, value) = (self.fresh_name(), self.value(2));
            let pointer = if is_object { at.key(&key) } else { at.index(node.items().len() + extra) };
            edits.push(Edit::Set(pointer, value.clone()));
            children.push((key, value));
        }
        if is_object { children.into_iter().collect() } else { children.into_iter().map(|(_, value)| value).collect() }
    }
}

#[test]
fn edited_text_means_the_edited_value_and_keeps_its_comments() {
    for seed in 0..CASES {
        let mut author = Author { dice: Rng::new(seed, &["edits"]), names_used: 0 };
        let value = json!({"first": author.value(2), "second": author.value(3)});
        let before = author.write(&value).replace('\n', if seed % 2 == 0 { "\n" } else { "\r\n" });
        let root = mien_json::parse(&before, &mut Vec::new()).expect("valid JSON");
        let (mut edits, mut gone) = (Vec::new(), Vec::new());
        let expected = author.plan(&root, &Pointer::default(), &mut edits, &mut gone);

        let after = mien_json::apply(&before, &root, &edits);
        let story = format!("seed {seed}\n{before}\n{edits:?}\n{after}");
        let mut problems = Vec::new();
        let actual = mien_json::parse(&after, &mut problems).map(|root| root.to_value().to_string());
        assert_eq!((actual, problems), (Some(expected.to_string()), Vec::new()), "{story}");
        for (start, _) in before.match_indices('<') {
            let comment = before[start..].split_inclusive('>').next().expect("a closing bracket");
            if !gone.iter().any(|node| node.span.range().contains(&start)) {
                assert_eq!(after.matches(comment).count(), 1, "{comment} in {story}");
            }
        }
        if before.contains("\r\n") {
            assert_eq!(after.matches('\n').count(), after.matches("\r\n").count(), "{story}");
        }
    }
}
