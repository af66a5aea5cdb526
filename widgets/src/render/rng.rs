//! A random generator seeded by a name, so that a person or a prop looks the same in every run and on every machine.

use mien_base::random::fnv1a;

pub struct NameRng(u64);

impl NameRng {
    pub fn named(name: &str) -> Self {
        Self(fnv1a(name.bytes()))
    }

    /// Uniform in `0.0..1.0`.
    pub fn unit(&mut self) -> f32 {
        self.0 = (self.0 ^ (self.0 >> 29)).wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f32) as usize % count
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }
}
