//! `mien completions`.

use clap_complete::Shell;

use super::failure::Failure;
use super::output;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: Shell,
}

pub fn execute(options: &CompletionsArgs, mut commands: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut commands, "mien", &mut script);
    output::text(&String::from_utf8_lossy(&script))
}
