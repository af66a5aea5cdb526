//! The words and marks of a DOT file.

use super::markup;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DotTokenKind {
    Bare,
    Quoted,
    Html,
    /// Punctuation, or an edge operator.
    Mark,
    /// A string or a comment that has no end.
    Unclosed,
    End,
}

#[derive(Clone, Copy)]
pub struct DotToken<'a> {
    pub kind: DotTokenKind,
    /// As it is written, quotes and all.
    pub text: &'a str,
}

impl<'a> DotToken<'a> {
    /// The first token of `text`, and what follows it.
    pub fn first(text: &'a str) -> (Self, &'a str) {
        let text = after_comments(text);
        let is_arrow = |text: &str| text.starts_with("->") || text.starts_with("--");
        let is_letter = |c: char| c.is_alphanumeric() || "_.-".contains(c) || !c.is_ascii() && !c.is_whitespace();
        let (kind, length) = match text.chars().next() {
            None => (DotTokenKind::End, Some(0)),
            Some('"') => (DotTokenKind::Quoted, quoted_length(text)),
            Some('<') => (DotTokenKind::Html, html_length(text)),
            Some(_) if text.starts_with("/*") => (DotTokenKind::Unclosed, None),
            Some(_) if is_arrow(text) => (DotTokenKind::Mark, Some(2)),
            Some(first) if is_letter(first) => {
                let end = text.char_indices().find(|&(at, c)| !is_letter(c) || is_arrow(&text[at..]));
                (DotTokenKind::Bare, Some(end.map_or(text.len(), |(at, _)| at)))
            }
            Some(first) => (DotTokenKind::Mark, Some(first.len_utf8())),
        };
        let (token, rest) = text.split_at(length.unwrap_or(text.len()));
        (Self { kind: if length.is_some() { kind } else { DotTokenKind::Unclosed }, text: token }, rest)
    }

    /// Whether it is this mark, or this keyword in any letter case.
    pub fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub(crate) fn is_id(self) -> bool {
        matches!(self.kind, DotTokenKind::Bare | DotTokenKind::Quoted | DotTokenKind::Html)
    }

    /// What it says. In a label, `\n` ends a line and entities are spelled out.
    pub fn value(self, is_label: bool) -> String {
        let inner = || &self.text[1..self.text.len() - 1];
        match self.kind {
            DotTokenKind::Html => markup::plain(inner()),
            DotTokenKind::Quoted => {
                let (mut value, mut chars) = (String::new(), inner().chars().filter(|&c| c != '\r'));
                while let Some(c) = chars.next() {
                    match if c == '\\' { chars.next() } else { None } {
                        None => value.push(c),
                        Some('\n') => {}
                        Some(escaped @ ('"' | '\\')) => value.push(escaped),
                        Some('n' | 'l' | 'r') if is_label => value.push('\n'),
                        Some(other) => value.extend([c, other]),
                    }
                }
                if is_label { html_escape::decode_html_entities(&value).into_owned() } else { value }
            }
            _ => self.text.to_owned(),
        }
    }
}

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") || text.starts_with('#') {
            text = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            text = rest;
        } else {
            return text;
        }
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let end = text.find(|c| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    end.map(|end| end + 1)
}

fn html_length(text: &str) -> Option<usize> {
    let mut depth = 0_i64;
    let end = text.find(|c| {
        depth += i64::from(c == '<') - i64::from(c == '>');
        depth == 0
    });
    end.map(|end| end + 1)
}
