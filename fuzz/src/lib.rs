//! Random cases for the library and the engine. Each target turns bytes into steps, and checks them
//! against something simpler. The bytes come from libFuzzer, or from a seed under `cargo test`.

#[cfg(feature = "engine")]
pub mod assemblies;
pub mod classes;
mod driver;
#[cfg(feature = "engine")]
pub mod parsers;
pub mod properties;
#[cfg(feature = "engine")]
pub mod scripts;

pub use driver::{Dice, Driver, seeded};
