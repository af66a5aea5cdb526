//! Random number generators that give the same results on every machine and in every build.

use rand_core::Rng as _;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// PCG-XSH-RR 64/32, started from a seed and a label. Saved games hold its `state` and `increment`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(Pcg32);

impl Rng {
    /// Generators with different labels are independent, so drawing from one never changes another's results.
    pub fn new(seed: u64, label: &[&str]) -> Self {
        let label = hash(label);
        Self(Pcg32::new(mix(mix(seed) ^ label), label))
    }

    /// Uniform in 0..1, without 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform in 0..count, or 0 if `count` is 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    /// Normally distributed, by the Box-Muller transform.
    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        let radius = libm::sqrt(-2.0 * libm::log(1.0 - self.unit()));
        mean + deviation * radius * libm::cos(std::f64::consts::TAU * self.unit())
    }
}

/// FNV-1a over the parts. Each part ends with 0xff, which never occurs in UTF-8.
pub fn hash(parts: &[&str]) -> u64 {
    mix(fnv1a(parts.iter().flat_map(|part| part.bytes().chain([0xff]))))
}

/// The 64-bit FNV-1a hash. Recordings store its values, so it never changes.
pub fn fnv1a(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// The SplitMix64 finaliser, so that nearby seeds give unrelated results.
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
