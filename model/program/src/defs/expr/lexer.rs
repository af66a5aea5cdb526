use std::borrow::Cow;

use mien_json::diagnostic::{Problem, Span, quoted};

use super::Operator;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ExprToken<'a> {
    Number(f64),
    Name(&'a str),
    Operator(Operator),
    And,
    Or,
    Not,
    Open,
    Close,
    Comma,
    Dot,
    End,
}

/// A symbol comes before any that is its prefix, so that the longest match wins.
const SYMBOLS: [(&str, ExprToken<'_>); 17] = [
    ("<=", ExprToken::Operator(Operator::AtMost)),
    (">=", ExprToken::Operator(Operator::AtLeast)),
    ("==", ExprToken::Operator(Operator::Equal)),
    ("!=", ExprToken::Operator(Operator::Unequal)),
    ("&&", ExprToken::And),
    ("||", ExprToken::Or),
    ("<", ExprToken::Operator(Operator::Less)),
    (">", ExprToken::Operator(Operator::Greater)),
    ("+", ExprToken::Operator(Operator::Add)),
    ("-", ExprToken::Operator(Operator::Subtract)),
    ("*", ExprToken::Operator(Operator::Multiply)),
    ("/", ExprToken::Operator(Operator::Divide)),
    ("!", ExprToken::Not),
    ("(", ExprToken::Open),
    (")", ExprToken::Close),
    (",", ExprToken::Comma),
    (".", ExprToken::Dot),
];

/// A name as an expression must spell it: in backticks, unless it is one plain word.
pub fn written(name: &str) -> Cow<'_, str> {
    match next_token(name, 0) {
        Ok((ExprToken::Name(word), _)) if word == name => name.into(),
        _ => format!("`{name}`").into(),
    }
}

/// The first token at or after `from`.
pub(super) fn next_token(source: &str, from: usize) -> Result<(ExprToken<'_>, Span), Problem> {
    let rest = source[from..].trim_start();
    let start = source.len() - rest.len();
    let span = |length: usize| Span::new(start..start + length);
    let Some(first) = rest.chars().next() else { return Ok((ExprToken::End, span(0))) };
    if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
        let digits = &rest[..number_length(rest)];
        let number = digits.parse().ok().filter(|number: &f64| number.is_finite());
        let malformed =
            || Problem::error(span(digits.len()), format!("{} is not a number", quoted(digits)), "Write it like 0.5.");
        return Ok((ExprToken::Number(number.ok_or_else(malformed)?), span(digits.len())));
    }
    if first == '`' {
        let unclosed =
            || Problem::error(span(rest.len()), "A backtick is never closed", "End the name with another `.");
        let (name, _) = rest[1..].split_once('`').ok_or_else(unclosed)?;
        return Ok((ExprToken::Name(name), span(name.len() + 2)));
    }
    if first.is_alphabetic() || first == '_' {
        let word = &rest[..rest.find(|c| !continues_word(c)).unwrap_or(rest.len())];
        return Ok((keyword(word).unwrap_or(ExprToken::Name(word)), span(word.len())));
    }
    let symbol = SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol));
    symbol.map(|(symbol, token)| (*token, span(symbol.len()))).ok_or_else(|| {
        let remedy = match first {
            '=' => "Compare with ==.",
            '&' | '|' => "Write `and` or `or`.",
            '"' | '\'' => "Put a name with spaces in backticks, like `my fact`.",
            '%' => "Write a plain number: traits go from 0 to 100.",
            _ => "Use numbers, names, + - * /, comparisons, and, or, not, and brackets.",
        };
        let cause = format!("{} has no meaning in an expression", quoted(&first.to_string()));
        Problem::error(span(first.len_utf8()), cause, remedy)
    })
}

/// Every non-ASCII character except whitespace continues a word, so that combining marks in any script do.
fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

fn keyword(word: &str) -> Option<ExprToken<'static>> {
    let keywords = [
        ("and", ExprToken::And),
        ("or", ExprToken::Or),
        ("not", ExprToken::Not),
        ("true", ExprToken::Number(1.0)),
        ("false", ExprToken::Number(0.0)),
    ];
    keywords.into_iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(word)).map(|(_, token)| token)
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}
