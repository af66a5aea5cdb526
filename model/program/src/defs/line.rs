use std::path::PathBuf;

use mien_base::ids::{LineId, Name};
use mien_base::random::hash;
use mien_json::diagnostic::Span;

use crate::defs::expr::{Expr, PartyRef};

/// A line of speech in the project's language, with placeholders.
#[derive(Clone, Debug)]
pub struct SpeechLine {
    pub id: LineId,
    pub parts: Vec<SpeechPart>,
}

#[derive(Clone, Debug)]
pub enum SpeechPart {
    Text(String),
    NameOf(PartyRef),
    Value(Expr),
}

/// A line as it is written, and each place where it stands. A built-in line stands nowhere.
#[derive(Clone, Debug, Default)]
pub struct LineDef {
    pub text: String,
    pub sites: Vec<LineSite>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineSite {
    pub file: PathBuf,
    /// The JSON string that holds the text. For an answer to a question, it is a key.
    pub span: Span,
    /// The transition, the rule or the idle entry whose steps hold it. `None` in a behaviour's file.
    pub owner: Option<Name>,
}

impl LineDef {
    /// The id of a line that is given none. It begins with a letter, so that no spreadsheet reads it as a number.
    pub fn id_of(text: &str) -> String {
        format!("line_{:012x}", hash(&[text]) >> 16)
    }
}
