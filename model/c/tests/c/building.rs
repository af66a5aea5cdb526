//! Builds the example host in C. The window's tests use this too.

use std::path::{Path, PathBuf};
use std::process::Command;

/// A file of the library, which Cargo has built beside this test.
pub fn library(file: &str) -> PathBuf {
    std::env::current_exe().expect("this test's path").with_file_name(file)
}

pub fn repository() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("Cargo.lock").is_file()).expect("the repository")
}

/// Gives the program, which is linked with that file of the library.
pub fn c_host(folder: &Path, file: &str) -> PathBuf {
    let (program, mut compiler) = (folder.join(format!("host with {file}")), Command::new("cc"));
    compiler.args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-O2", "-g", "-Imodel/c/include"]);
    output_of(compiler.arg("model/examples/host.c").arg(library(file)).args(["-lm", "-o"]).arg(&program));
    program
}

/// Runs in the repository's root, and must succeed.
#[track_caller]
pub fn output_of(command: &mut Command) -> String {
    let output = command.current_dir(repository()).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("UTF-8")
}
