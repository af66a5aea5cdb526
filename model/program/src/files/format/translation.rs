use mien_json::{Named, Text};
use serde::Deserialize;

/// The project's lines in another language. The file is named for the language.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct TranslationFile {
    /// Each line's text, by the line's id.
    pub lines: Named<Text>,
}
