use crate::Array;

/// Its mask is a hash of the seed and the position, so the backward pass makes it again rather than store it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dropout {
    pub rate: f32,
    pub seed: u32,
}

impl Dropout {
    pub fn next(self) -> Self {
        Self { seed: scramble(self.seed.wrapping_add(1)), ..self }
    }

    pub fn apply<A: Array>(self, mut values: A) -> A {
        if self.rate > 0.0 {
            values.mask(self.seed, (self.rate * u32::MAX as f32) as u32, 1.0 / (1.0 - self.rate));
        }
        values
    }
}

#[inline(always)]
pub(crate) fn scramble(value: u32) -> u32 {
    let value = (value ^ (value >> 16)).wrapping_mul(0x85eb_ca6b);
    let value = (value ^ (value >> 13)).wrapping_mul(0xc2b2_ae35);
    value ^ (value >> 16)
}
