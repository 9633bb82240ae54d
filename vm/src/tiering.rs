//! The settings and the counters of the JIT.

/// When functions are compiled to machine code.
///
/// An engine only interprets if it is built without the feature `jit`, if its caches are not simply on, or
/// if the system is no Unix on x86-64 or refuses it executable memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jit {
    /// Once they are hot, on another thread.
    #[default]
    Auto,
    /// Each at its first call, which waits for that. The code has no feedback to go on.
    Eager,
    /// Never.
    Off,
    /// After a few runs, with guards that fail at random. Very slow; for tests.
    Stress,
}

/// Reads `auto`, `eager`, `off` or `stress`. The error lists them.
impl std::str::FromStr for Jit {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Ok(Self::Auto),
            "eager" => Ok(Self::Eager),
            "off" => Ok(Self::Off),
            "stress" => Ok(Self::Stress),
            _ => Err("expected one of auto, eager, off, stress"),
        }
    }
}

/// What the JIT of an [`Engine`](crate::Engine) has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JitStatistics {
    /// The functions and loops that it has compiled.
    pub compiled: u64,
    /// The bytes of their code.
    pub code_bytes: u64,
    /// How often a guard has failed, and the interpreter has taken over.
    pub exits: u64,
    /// How often a function's code has been given up.
    pub discarded: u64,
}
