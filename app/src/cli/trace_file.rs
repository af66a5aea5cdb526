use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use mien_program::files::output::{Output, OutputError, OutputFile, OutputKind};
use serde_json::Value;

use super::escape::EscapedJson;

/// JSON Lines, written as they happen, so that a long run needs no more memory than a short one.
pub struct TraceFile {
    path: PathBuf,
    file: EscapedJson<BufWriter<OutputFile>>,
}

impl TraceFile {
    pub fn begin(output: Output) -> Result<Self, OutputError> {
        Ok(Self { path: output.path().to_owned(), file: EscapedJson(BufWriter::new(output.begin()?)) })
    }

    pub fn write(&mut self, line: &Value) -> Result<(), OutputError> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| self.unwritable(error))
    }

    /// Takes back all that was written, and says whether it could.
    pub fn restart(&mut self) -> Result<bool, OutputError> {
        self.file.flush().and_then(|()| self.file.0.get_mut().restart()).map_err(|error| self.unwritable(error))
    }

    pub fn finish(mut self) -> Result<(), OutputError> {
        self.file.flush().map_err(|error| self.unwritable(error))?;
        self.file.0.into_parts().0.finish()
    }

    fn unwritable(&self, error: io::Error) -> OutputError {
        OutputError::new(OutputKind::Trace, &self.path, error)
    }
}
