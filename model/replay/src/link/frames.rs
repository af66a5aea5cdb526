//! Each message is its length in four bytes, most significant first, and then that much JSON.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The largest message that is accepted before the token has been checked.
pub const HELLO_BYTES: usize = 4 << 10;
pub const MESSAGE_BYTES: usize = 256 << 20;

pub fn write(mut stream: &TcpStream, message: &impl Serialize) -> io::Result<()> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message)?;
    let length = checked(frame.len() - 4, MESSAGE_BYTES)?;
    frame[..4].copy_from_slice(&(length as u32).to_be_bytes());
    stream.write_all(&frame)
}

/// Reads one message. An `InvalidData` error is the sender's fault, and its text says why.
pub fn read<T: DeserializeOwned>(mut stream: impl Read, most_bytes: usize) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let (length, mut text) = (checked(u32::from_be_bytes(length) as usize, most_bytes)?, Vec::new());
    if stream.take(length as u64).read_to_end(&mut text)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    serde_json::from_slice(&text).map_err(|error| faulty(format!("A message makes no sense: {error}.")))
}

fn checked(length: usize, most_bytes: usize) -> io::Result<usize> {
    let too_long = || faulty(format!("A message of {length} bytes is over the limit of {most_bytes} bytes."));
    (length <= most_bytes).then_some(length).ok_or_else(too_long)
}

pub fn faulty(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.into())
}

/// A reader with one overall deadline, so that a peer cannot stall it by sending a byte at a time.
pub struct DeadlineReader<'a>(pub &'a TcpStream, pub Instant);

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.0.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.0.read(buffer)
    }
}
