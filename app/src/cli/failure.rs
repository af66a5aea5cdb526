use std::process::ExitCode;

use super::report;

/// Why a command failed. Each message gives the cause, then what to do.
pub enum Failure {
    Input(String),
    /// A fault in the input that has been shown already.
    Reported,
    WrongCall(String),
}

impl Failure {
    pub fn input(error: impl ToString) -> Self {
        Self::Input(error.to_string())
    }

    pub fn report(self) -> ExitCode {
        if let Self::Input(message) | Self::WrongCall(message) = &self {
            report::error(message);
        }
        ExitCode::from(if matches!(self, Self::WrongCall(_)) { 2 } else { 1 })
    }
}
