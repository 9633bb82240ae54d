//! Objects as serde maps.
