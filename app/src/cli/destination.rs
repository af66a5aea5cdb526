//! The files that flags such as `--out` name, under the rule of [`OutputGuard`].

use std::path::Path;

use mien_program::files::format::Kind;
use mien_program::files::output::{Output, OutputError, OutputFault, OutputGuard, OutputKind};

use super::failure::Failure;
use super::report;

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        let flag = match error.kind {
            OutputKind::Trace => "--trace",
            OutputKind::Recording => "--record",
            OutputKind::TestReport => "--junit",
            OutputKind::Joints => "--joints",
            _ => "--out",
        };
        let or_else = match error.fault {
            OutputFault::OtherMachine => ", or add --force to replace it",
            _ => "",
        };
        Self::Input(format!("{error} Give {flag} another path{or_else}."))
    }
}

/// For a flag whose file is written as a run goes. Its folder must be there.
pub fn claim_growing(
    guard: &mut OutputGuard,
    path: Option<&Path>,
    kind: OutputKind,
) -> Result<Option<Output>, Failure> {
    Ok(path.map(|path| guard.claim(path, kind)?.in_existing_folder()).transpose()?)
}

pub fn write_machine(output: Output, bytes: &[u8]) -> Result<(), Failure> {
    let path = output.path().to_owned();
    output.write(bytes)?;
    if path.file_name().and_then(|name| Kind::of_file(name.to_str()?)).is_none() && path.is_file() {
        let name = Kind::Machine.file_name("NAME");
        report::warning(&format!("Mien reads {} only once it is named {name}.", path.display()));
    }
    Ok(())
}
