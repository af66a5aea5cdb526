//! What the user can say about a table that the table does not.

use encoding_rs::Encoding;

use super::key::ScoringKey;
use super::questionnaire::Questionnaire;
use super::scale::Scale;

/// The answers to any [`TableQuestion`](super::TableQuestion).
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Outweighs whatever the file states.
    pub scale: Option<Scale>,
    /// Numbers or words that stand for no answer.
    pub missing: Vec<String>,
    /// With a key, the items are scored even if the table has scores too.
    pub key: Option<KeyChoice>,
    /// For text with no byte-order mark. UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
}

/// How to score a questionnaire's items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyChoice {
    /// This key, even if the answers disagree with it.
    Published(Questionnaire),
    /// Each item's header names its trait, and any reversing has been done.
    AsIs,
    /// The user's key.
    Own(ScoringKey),
}

impl KeyChoice {
    /// The name of [`Self::AsIs`].
    pub const AS_IS: &str = "as-is";

    /// The choices that need no file.
    pub fn named(name: &str) -> Option<Self> {
        let published = Questionnaire::ALL.into_iter().find(|known| known.to_string().eq_ignore_ascii_case(name));
        published.map(Self::Published).or(name.eq_ignore_ascii_case(Self::AS_IS).then_some(Self::AsIs))
    }
}
