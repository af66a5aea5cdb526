//! `mien new`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::failure::Failure;
use super::output;
use crate::examples::Example;

#[derive(clap::Args)]
pub struct NewArgs {
    /// A new or empty folder
    dir: PathBuf,
    /// The example to start from
    #[arg(long, value_name = "EXAMPLE", value_parser = example(), default_value = Example::STARTER.name)]
    from: Example,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn example() -> impl TypedValueParser<Value = Example> {
    let names = Example::all().map(|example| PossibleValue::new(example.name).help(example.summary));
    PossibleValuesParser::new(names).try_map(|name| Example::named(&name).ok_or("there is no such example"))
}

pub fn execute(options: &NewArgs) -> Result<(), Failure> {
    options.from.create_in(&options.dir).map_err(Failure::input)?;
    let folder = options.dir.to_string_lossy();
    output::result(&json!({"folder": folder, "from": options.from.name}), options.json, |_| {
        vec![format!("Started a project in {folder}. Open it with: mien {folder:?}")]
    })
}
