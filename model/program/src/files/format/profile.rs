use mien_json::{Named, Shorthand, Spanned, Text};
use serde::{Deserialize, Serialize};

/// Values for controller parameters and traits, which hold while it is loaded.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProfileFile {
    pub kind: ProfileKind,
    /// Adjective profiles, each with its slider's value.
    pub adjectives: Named<Spanned<f64>>,
    /// For each parameter or trait, a number, or a value with its priority. These replace what the adjectives give.
    pub values: Named<Spanned<Shorthand<ValueEntry>>>,
    /// For a temporary profile: how long it lasts; 8 if left out.
    pub seconds: Option<Spanned<f64>>,
    /// For a temporary profile: what loads it for the user, when it is typed in the chat.
    pub emoticons: Vec<Text>,
    /// For a temporary profile: an event that its emoticons aim at the one addressed.
    pub event: Option<Text>,
}

/// Where in the stack it goes, and how long it stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ProfileKind {
    /// What a character is like, whatever the context.
    #[default]
    Main,
    /// What a character is like with one other.
    Person,
    /// What a character is like in a job or a part.
    Role,
    /// What everyone is like in a place, or at a point of the story.
    Situation,
    /// Lasts for a conversation.
    Conversation,
    /// Comes from live input, and expires.
    Temporary,
    /// A word that other profiles mix with a slider.
    Adjective,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["value"])))]
pub struct ValueEntry {
    pub value: Spanned<f64>,
    pub priority: Priority,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    /// Gives way to any required value, and to optional ones above it.
    #[default]
    Optional,
    /// Gives way only to required values above it.
    Required,
}

impl ProfileKind {
    pub const ALL: [Self; 7] =
        [Self::Main, Self::Person, Self::Role, Self::Situation, Self::Conversation, Self::Temporary, Self::Adjective];

    pub fn word(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Person => "person",
            Self::Role => "role",
            Self::Situation => "situation",
            Self::Conversation => "conversation",
            Self::Temporary => "temporary",
            Self::Adjective => "adjective",
        }
    }
}

impl Priority {
    pub fn word(self) -> &'static str {
        if self == Self::Required { "required" } else { "optional" }
    }
}
