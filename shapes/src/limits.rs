//! The budgets of a shape table.

/// When objects stop sharing shapes and become dictionaries. Passing a limit is never an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most properties in a shared shape. Default 512.
    pub properties: u16,
    /// The most properties in a shared shape that survives a delete, which shifts the later values.
    /// Default 64.
    pub properties_on_delete: u16,
    /// The most shapes that deletes may make under one root. Random deletes and re-adds of `n` keys could
    /// otherwise reach `n!` of them. Reclaimed ones count too, an eighth less with each sweep. Default 4,096.
    pub delete_shapes_per_root: u32,
    /// The memory for shared shapes, in bytes. Roots are made even past it. Default 64 MiB.
    pub shared_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            properties: 512,
            properties_on_delete: 64,
            delete_shapes_per_root: 4096,
            shared_bytes: 64 << 20,
        }
    }
}
