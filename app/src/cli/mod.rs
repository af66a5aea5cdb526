//! The command line. Results go to standard output, and everything else to standard error.

mod bvh;
mod cast;
mod check;
mod columns;
mod completions;
mod destination;
mod encoding;
mod escape;
mod eval;
mod export;
mod failure;
mod given;
mod import;
mod loaded;
mod new;
mod odds;
mod open;
mod output;
mod replay;
mod report;
mod run;
mod schema;
mod stack;
mod trace_file;
mod tune;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// An editor and live debugger for virtual characters with personality.
#[derive(Parser)]
#[command(name = "mien", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "The exit status is 0 for success, 1 for a fault in the input, and 2 for a wrong call.")]
struct Call {
    /// A project, one of its files or a recording, to open in the window. With none, it opens on the welcome screen
    path: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project
    New(new::Options),
    /// Report every problem in a project or a file
    Check(check::Options),
    /// Read a table of personalities
    Cast(cast::Options),
    /// Work out a machine's exact odds
    Odds(odds::Options),
    /// Say how many runs of a machine tell two characters apart
    Apart(odds::apart::Options),
    /// Simulate without a window, and print a summary
    Run(run::Options),
    /// Run a recording again
    Replay(replay::Options),
    /// Export a character's motion as BVH
    Bvh(bvh::Options),
    /// Resolve a stack of profiles
    Stack(stack::Options),
    /// Evaluate a controller once
    Eval(eval::Options),
    /// Find weights with which a machine meets its targets
    Tune(tune::Options),
    /// Make a machine from a Mermaid, PlantUML, DOT or SCXML diagram, a transition matrix or a PRISM chain
    Import(import::Options),
    /// Print a machine as PRISM, DOT, Mermaid or SVG, with one person's chances
    Export(export::Options),
    /// Print the JSON Schema of a kind of file
    Schema(schema::Options),
    /// Print a script that completes these commands in a shell
    Completions(completions::Options),
}

/// Does what the process's arguments ask for.
pub fn run() -> ExitCode {
    let call = Call::parse();
    let outcome = match call.command {
        None => open::execute(call.path, &Call::command()),
        Some(Command::New(options)) => new::execute(&options),
        Some(Command::Check(options)) => check::execute(&options),
        Some(Command::Cast(options)) => cast::execute(&options),
        Some(Command::Odds(options)) => odds::execute(&options),
        Some(Command::Apart(options)) => odds::apart::execute(&options),
        Some(Command::Run(options)) => run::execute(&options),
        Some(Command::Replay(options)) => replay::execute(&options),
        Some(Command::Bvh(options)) => bvh::execute(&options),
        Some(Command::Stack(options)) => stack::execute(&options),
        Some(Command::Eval(options)) => eval::execute(&options),
        Some(Command::Tune(options)) => tune::execute(&options),
        Some(Command::Import(options)) => import::execute(&options),
        Some(Command::Export(options)) => export::execute(&options),
        Some(Command::Completions(options)) => completions::execute(&options, Call::command()),
        Some(Command::Schema(options)) => schema::execute(&options),
    };
    outcome.map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
