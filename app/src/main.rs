use std::process::ExitCode;

fn main() -> ExitCode {
    mien_app::cli::run()
}
