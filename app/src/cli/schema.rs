//! `mien schema`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use mien_program::files::format::Kind;

use super::failure::Failure;
use super::output;

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// The KIND in NAME.KIND.json, or `project` for mien.json
    #[arg(value_parser = kind())]
    kind: Kind,
    /// Changes nothing, since a schema is JSON
    #[arg(long, hide = true)]
    json: bool,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let named = |word: String| Kind::ALL.into_iter().find(|kind| kind.word() == word).ok_or("there is no such kind");
    PossibleValuesParser::new(Kind::ALL.map(Kind::word)).try_map(named)
}

pub fn execute(options: &SchemaArgs) -> Result<(), Failure> {
    output::json(&options.kind.schema())
}
