use glam::DVec2;
use mien_base::ids::{Catalog, Id, Name};
use mien_json::diagnostic::{quoted, suggest};
use mien_program::compile::{Watch, compile_watch};
use mien_program::defs::Program;
use mien_sim::protocol::host_input::PackedTransform;

/// Why a call was refused. A refused call changes nothing. The message gives the cause, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A project cannot be read, or has errors.
    Project,
    /// The project has nothing of that name.
    UnknownName,
    /// The character has been removed, or is of another game.
    Stale,
    /// A value is out of range, or the call makes no sense now.
    Invalid,
    /// The bytes are no saved game, are of a newer format, or need a character file that is gone.
    SavedGame,
    /// A file or a socket failed.
    Io,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(super) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let remedy = suggest(name, known, "add it to the project.");
        Self::new(ErrorKind::UnknownName, format!("Unknown {what} {}. {remedy}", quoted(name)))
    }

    /// The error's category.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// Returns the catalog's shared copy of a name, or an error if the name is unknown.
pub(super) fn known<I: Id, T>(catalog: &Catalog<I, T>, what: &str, name: &str) -> Result<Name, Error> {
    let id = catalog.id(name).ok_or_else(|| Error::unknown(what, name, catalog.names()))?;
    Ok(catalog.name(id).clone())
}

pub(super) fn compiled(program: &Program, expression: &str) -> Result<Watch, Error> {
    compile_watch(program, expression)
        .map_err(|problem| Error::invalid(format!("In {}: {problem}", quoted(expression))))
}

pub(super) fn within(value: f64, [least, most]: [f64; 2], what: &str) -> Result<f64, Error> {
    match value {
        _ if (least..=most).contains(&value) => Ok(value),
        _ if most == f64::MAX => Err(Error::invalid(format!("{what} is {value}. Give a finite number."))),
        _ => Err(Error::invalid(format!("{what} is {value}. Give a number from {least} to {most}."))),
    }
}

#[inline]
pub(super) fn on_ground(position_m: [f64; 2]) -> Result<DVec2, Error> {
    let coordinate = |value| within(value, [-PackedTransform::FARTHEST_M, PackedTransform::FARTHEST_M], "A coordinate");
    Ok(DVec2::new(coordinate(position_m[0])?, coordinate(position_m[1])?))
}

pub(super) const FINITE: [f64; 2] = [f64::MIN, f64::MAX];
