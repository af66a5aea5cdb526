//! Typed values from a tree. A wrong value is reported and replaced by a blank one, so one pass finds every problem.

use std::cell::RefCell;

use serde::de::value::{Error, StrDeserializer, U32Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use serde::forward_to_deserialize_any;

use crate::diagnostic::{Problem, Span, quoted, suggest};
use crate::values::{EITHER, SCALAR, SHORTHAND, SPANNED};
use crate::{Content, JsonNode, Member, tunable};

/// The key that says which variant an object is.
const TAG: &str = "type";
/// Keys that belong to a file, whatever its kind.
const ROOT_KEYS: &[&str] = &["format", "$schema"];

/// Decodes a tree. Every field of `T` must have a default, since missing fields are left for the compiler to report.
pub fn decode<T: DeserializeOwned + Default>(root: &JsonNode, problems: &mut Vec<Problem>) -> T {
    let found = RefCell::new(Vec::new());
    let value = T::deserialize(Decoder { node: root, problems: &found, also_known: ROOT_KEYS });
    problems.append(&mut found.into_inner());
    value.unwrap_or_else(|error| {
        problems.push(Problem::error(root.span, error.to_string(), "Compare the file with its schema."));
        T::default()
    })
}

#[derive(Clone, Copy)]
struct Decoder<'a> {
    node: &'a JsonNode,
    problems: &'a RefCell<Vec<Problem>>,
    also_known: &'static [&'static str],
}

impl<'a> Decoder<'a> {
    fn child<'b>(self, node: &'b JsonNode) -> Decoder<'b>
    where
        'a: 'b,
    {
        Decoder { node, problems: self.problems, also_known: &[] }
    }

    fn report(self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    fn expected(self, wanted: &str, example: &str) {
        // An empty span is a stand-in for something that was already reported.
        if !self.node.span.is_empty() {
            let cause = format!("Expected {wanted}, but found {}", self.node.sort());
            self.report(Problem::error(self.node.span, cause, format!("Write it like {example}.")));
        }
    }

    /// The object's members, without repeated keys and without `note`.
    fn members(self) -> impl Iterator<Item = &'a Member> {
        let object = match &self.node.content {
            Content::Object(object) => Some(object),
            _ => {
                self.expected("an object", "{\"name\": value}");
                None
            }
        };
        let first_of_key = move |index: usize, key: &str| object.and_then(|object| object.position(key)) == Some(index);
        self.node.members().iter().enumerate().filter_map(move |(index, member)| {
            let is_note = &*member.key == "note" && matches!(member.value.content, Content::Text(_) | Content::Null);
            (first_of_key(index, &member.key) && !is_note).then_some(member)
        })
    }

    fn variant(self, variants: &'static [&'static str]) -> &'static str {
        let tag = self.node.get(TAG).unwrap_or(self.node);
        let name = tag.text().unwrap_or_default();
        variants.iter().copied().find(|variant| variant.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            let choices = format!("use one of {}.", variants.join(", "));
            let cause = match tag.text() {
                Some(name) => format!("Unknown choice {}", quoted(name)),
                None => format!("This needs a {}", quoted(TAG)),
            };
            self.report(Problem::error(tag.span, cause, suggest(name, variants.iter().copied(), &choices)));
            ""
        })
    }
}

impl<'de> de::Deserializer<'de> for Decoder<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match &self.node.content {
            Content::Truth(truth) => visitor.visit_bool(*truth),
            Content::Number(number) => visitor.visit_f64(*number),
            Content::Text(text) => visitor.visit_str(text),
            _ => {
                self.expected("a number, true, false or an expression", "2, true or \"openness > 50\"");
                visitor.visit_f64(0.0)
            }
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.node.content, Content::Truth(_)) {
            self.expected("true or false", "true, without quotes");
        }
        visitor.visit_bool(matches!(self.node.content, Content::Truth(true)))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.node.content, Content::Number(_)) {
            self.expected("a number", "0.5, without quotes");
        }
        visitor.visit_f64(self.node.number().unwrap_or_default())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.node.text().is_none() {
            self.expected("text", "\"this\", in double quotes");
        }
        visitor.visit_str(self.node.text().unwrap_or_default())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Error> {
        match name {
            SCALAR => self.deserialize_any(visitor),
            SHORTHAND if !matches!(self.node.content, Content::Object(_)) => self.deserialize_f64(visitor),
            EITHER if !matches!(self.node.content, Content::Object(_) | Content::List(_)) => visitor.visit_some(self),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if !matches!(self.node.content, Content::List(_)) {
            self.expected("a list", "[first, second]");
        }
        visitor.visit_seq(ListAccess { parent: self, items: self.node.items().iter() })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        if self.node.items().len() != length {
            let cause = format!("Expected a list of {length} numbers");
            self.report(Problem::error(self.node.span, cause, "Write it like [10, 20]."));
        }
        let blank = JsonNode { span: Span::default(), content: Content::Null };
        let items = self.node.items().iter().chain(std::iter::repeat(&blank));
        visitor.visit_seq(ListAccess { parent: self, items })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        match name {
            SPANNED => visitor.visit_seq(SpanThenValue { decoder: self, given: 0 }),
            _ => self.deserialize_tuple(length, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Members { parent: self, members: self.members(), value: self.node, keys_are_names: true })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.problems.borrow_mut().extend(tunable::problems(self.node));
        let members = self.members().filter(|member| &*member.key != tunable::KEY).filter(|member| {
            let known = fields.contains(&&*member.key);
            if !known && !self.also_known.contains(&&*member.key) {
                let remedy = suggest(&member.key, fields.iter().copied(), "it is kept, but has no effect.");
                self.report(Problem::warning(member.key_span, format!("Unknown key {}", quoted(&member.key)), remedy));
            }
            // A null field is treated as missing.
            known && !matches!(member.value.content, Content::Null)
        });
        visitor.visit_map(Members { parent: self, members, value: self.node, keys_are_names: false })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let name = self.variant(variants);
        let blank = JsonNode { span: Span::default(), content: Content::Null };
        let decoder = Decoder { also_known: &[TAG], ..self.child(if name.is_empty() { &blank } else { self.node }) };
        visitor.visit_enum(Variant { decoder, name: if name.is_empty() { variants[0] } else { name } })
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct identifier ignored_any
    }
}

struct ListAccess<'a, I> {
    parent: Decoder<'a>,
    items: I,
}

impl<'de, 'a, I: Iterator<Item = &'a JsonNode>> de::SeqAccess<'de> for ListAccess<'a, I> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.items.next().map(|item| seed.deserialize(self.parent.child(item))).transpose()
    }
}

struct SpanThenValue<'a> {
    decoder: Decoder<'a>,
    given: usize,
}

impl<'de> de::SeqAccess<'de> for SpanThenValue<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let span = self.decoder.node.span;
        self.given += 1;
        match self.given {
            1 => seed.deserialize(U32Deserializer::new(span.start)).map(Some),
            2 => seed.deserialize(U32Deserializer::new(span.end)).map(Some),
            _ => seed.deserialize(self.decoder).map(Some),
        }
    }
}

struct Members<'a, I> {
    parent: Decoder<'a>,
    members: I,
    value: &'a JsonNode,
    keys_are_names: bool,
}

impl<'de, 'a, I: Iterator<Item = &'a Member>> de::MapAccess<'de> for Members<'a, I> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(member) = self.members.next() else { return Ok(None) };
        self.value = &member.value;
        if !self.keys_are_names {
            return seed.deserialize(StrDeserializer::new(&member.key)).map(Some);
        }
        if member.key.is_empty() {
            self.parent.report(Problem::error(member.key_span, "A name is empty", "Give it a name."));
        }
        let key = JsonNode { span: member.key_span, content: Content::Text(member.key.clone()) };
        seed.deserialize(self.parent.child(&key)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.parent.child(self.value))
    }
}

struct Variant<'a> {
    decoder: Decoder<'a>,
    name: &'static str,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.decoder)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self.decoder, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self.decoder, "", fields, visitor)
    }
}
