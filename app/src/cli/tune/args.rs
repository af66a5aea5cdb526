use std::path::PathBuf;

use crate::cli::suite::SeedFlags;

#[derive(clap::Args)]
pub struct TuneArgs {
    /// A NAME.machine.json file, or a project's folder
    #[arg(value_name = "MACHINE_OR_PROJECT")]
    pub subject: PathBuf,
    /// A file of targets. For a project, all of its own if left out
    pub targets: Option<PathBuf>,
    /// The file for the tuned machine, which may be the machine itself or an earlier tuning of it. For a project, a new
    /// folder for a tuned copy, or its own folder
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace another machine that is there
    #[arg(long)]
    pub force: bool,
    /// Where the weights that transitions name are not enough for a machine's targets, add a base, or weights on their traits
    #[arg(long)]
    pub add_weights: bool,
    #[command(flatten)]
    pub seeds: SeedFlags,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}
