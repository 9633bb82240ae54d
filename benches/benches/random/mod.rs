//! The order in which benchmarks visit things.

/// A fixed sequence of well-mixed numbers.
pub fn random() -> impl Iterator<Item = usize> {
    (1..).map(|n: u64| {
        let mixed = n.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 33) as usize
    })
}
