use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::Value;

use crate::cli::failure::Failure;
use crate::cli::output::EscapedJson;

/// JSON Lines, written as they happen, so that a long run needs no more memory than a short one.
pub struct TraceFile<'a> {
    path: &'a Path,
    file: EscapedJson<BufWriter<File>>,
}

impl<'a> TraceFile<'a> {
    pub fn create(path: &'a Path) -> Result<Self, Failure> {
        let file = File::create(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { path, file: EscapedJson(BufWriter::new(file)) })
    }

    pub fn write(&mut self, line: &Value) -> Result<(), Failure> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| unwritable(self.path, &error))
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.file.flush().map_err(|error| unwritable(self.path, &error))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("Cannot write the trace to {}: {error}. Give --trace another path.", path.display()))
}
