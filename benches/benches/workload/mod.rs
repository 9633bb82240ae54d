//! The objects and accesses on which the library and its peers are timed alike.

pub const OBJECTS: usize = 1000;
/// Too many for a branch predictor to learn their order.
pub const ACCESSES: usize = 65_536;
/// The key that every object has.
pub const KEY: u32 = 17;

/// The four keys of a shape. `KEY` is among them, in a place that varies.
pub fn keys(shape: usize) -> [u32; 4] {
    let first = 100 + 3 * shape as u32;
    let mut keys = [KEY, first, first + 1, first + 2];
    keys.swap(0, shape % 4);
    keys
}
