//! What a game stores: gzipped JSON, with its format's number under a key that says what it is.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use mien_base::limits;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Error, ErrorKind};

pub(super) const FORMAT: u64 = 1;

#[derive(Clone, Copy)]
pub(super) enum Stored {
    Game,
    Character,
}

#[derive(Deserialize)]
struct Version {
    miengame: Option<u64>,
    miencharacter: Option<u64>,
}

pub(super) fn packed(saved: &impl Serialize) -> Vec<u8> {
    let (text, mut packed) = (serde_json::to_vec(saved), GzEncoder::new(Vec::new(), Compression::fast()));
    packed
        .write_all(&text.expect("every key is a name"))
        .and_then(|()| packed.finish())
        .expect("memory takes any bytes")
}

pub(super) fn unpacked<T: DeserializeOwned>(bytes: &[u8], stored: Stored) -> Result<T, Error> {
    let (what, other) = match stored {
        Stored::Game => ("saved game", "saved character"),
        Stored::Character => ("saved character", "saved game"),
    };
    let refusal = |message| Error::new(ErrorKind::SavedGame, message);
    let damaged = |why: &dyn std::fmt::Display| {
        refusal(format!("This is no {what}, or it is damaged: {why}. Give all the bytes that saving gave."))
    };
    let mut unpacked = Vec::new();
    // Plain JSON is accepted too, so that a save that was unzipped for inspection still opens.
    let text = if bytes.starts_with(&[0x1f, 0x8b]) {
        let most = limits::unpacked_bytes(bytes.len() as u64);
        if GzDecoder::new(bytes).take(most).read_to_end(&mut unpacked).map_err(|error| damaged(&error))? as u64 == most
        {
            return Err(damaged(&format_args!("it unpacks to more than the limit of {} MB", most >> 20)));
        }
        &unpacked
    } else {
        bytes
    };
    let Version { miengame, miencharacter } = serde_json::from_slice(text).map_err(|error| damaged(&error))?;
    match if let Stored::Game = stored { (miengame, miencharacter) } else { (miencharacter, miengame) } {
        (Some(format), _) if format > FORMAT => Err(refusal(format!(
            "The {what} has format {format}, and this version of Mien reads format {FORMAT}. Restore it with a newer Mien."
        ))),
        (None, Some(_)) => Err(refusal(format!("This is no {what}, but a {other}. Restore it as one."))),
        _ => serde_json::from_slice(text).map_err(|error| damaged(&error)),
    }
}
