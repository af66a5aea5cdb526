use std::process::ExitCode;

fn main() -> ExitCode {
    mien::cli::run()
}
