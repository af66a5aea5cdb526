use std::process::ExitCode;

/// A large crowd runs about a tenth faster with it than with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    mien_app::cli::run()
}
