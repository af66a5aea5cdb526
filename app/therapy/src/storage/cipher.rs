//! Encrypts one line at a time with XChaCha20-Poly1305, so that a line can be appended, and damage costs only its line.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};

const NONCE_BYTES: usize = 24;

/// Each client has one of their own.
#[derive(Clone)]
pub struct ClientKey(Arc<XChaCha20Poly1305>);

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system's source of random numbers");
    bytes
}

/// Sixteen hex digits, for a folder's name that no other computer will use.
pub fn random_id() -> String {
    format!("{:016x}", u64::from_le_bytes(random_bytes()))
}

impl ClientKey {
    pub fn new(bytes: &[u8]) -> Option<Self> {
        XChaCha20Poly1305::new_from_slice(bytes).ok().map(|cipher| Self(Arc::new(cipher)))
    }

    /// Gives `INDEX BASE64`. The file's name and the index are authenticated, so the line opens nowhere else.
    pub fn seal(&self, file: &str, index: usize, plain: &[u8]) -> String {
        let (nonce, place) = (random_bytes::<NONCE_BYTES>(), format!("{file}/{index}"));
        let sealed = self.0.encrypt(&XNonce::from(nonce), Payload { msg: plain, aad: place.as_bytes() });
        let sealed = sealed.expect("a line within the cipher's limit of 256 GB");
        format!("{index} {}", BASE64_STANDARD.encode([&nonce[..], &sealed].concat()))
    }

    /// Gives the index and the content of a line that [`Self::seal`] made for this file.
    pub fn open(&self, file: &str, line: &[u8]) -> Option<(usize, Vec<u8>)> {
        let (index, encoded) = str::from_utf8(line).ok()?.split_once(' ')?;
        let (place, bytes) = (format!("{file}/{index}"), BASE64_STANDARD.decode(encoded).ok()?);
        let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        let plain = self.0.decrypt(&XNonce::from(*nonce), Payload { msg: sealed, aad: place.as_bytes() }).ok()?;
        Some((index.parse().ok()?, plain))
    }
}

impl fmt::Debug for ClientKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("ClientKey")
    }
}
