//! Standard output and progress bars.

use std::io::{self, BufWriter, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use mien_base::progress::Progress;
use serde::Serialize;

use super::escape::{EscapedJson, printable};
use super::failure::Failure;

/// Prints a result as JSON, or else as the lines that `readable` gives.
pub fn result<T: Serialize>(value: &T, as_json: bool, readable: impl FnOnce(&T) -> Vec<String>) -> Result<(), Failure> {
    if as_json { json(value) } else { lines(&readable(value)) }
}

pub fn lines(lines: &[impl AsRef<str>]) -> Result<(), Failure> {
    print(|out| lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line.as_ref()))))
}

pub fn text(text: &str) -> Result<(), Failure> {
    lines(&text.lines().collect::<Vec<_>>())
}

pub fn json(value: &impl Serialize) -> Result<(), Failure> {
    print(|out| {
        serde_json::to_writer_pretty(EscapedJson(&mut *out), value)?;
        writeln!(out)
    })
}

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Input(format!("Cannot write the result: {error}. Send it somewhere else.")))
        }
        _ => Ok(()),
    }
}

/// Runs `work` beside a bar that follows its reports.
pub fn with_progress<T>(doing: &'static str, work: impl FnOnce(Progress<'_>) -> T) -> T {
    const STEPS: u16 = 1000;
    let bar = progress(STEPS.into(), doing);
    work(&|done| {
        bar.set_position((done * f32::from(STEPS)) as u64);
        true
    })
}

/// A bar that is drawn only on a terminal, and is wiped when dropped.
pub fn progress(length: u64, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
