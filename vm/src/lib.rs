//! The JavaScript runtime of `hcjs`, built on the public API of the hidden-class library.
//!
//! ```
//! use hidden_class_vm::{Engine, Options};
//!
//! let mut engine = Engine::new(Options::default(), std::io::sink());
//! engine.run("setup.js", "var point = { x: 3, y: 4 };")?;
//! assert_eq!(engine.evaluate("main.js", "point.x * point.y")?, "12");
//! # Ok::<(), hidden_class_vm::Error>(())
//! ```

mod builtins;
mod compiled;
mod convert;
pub mod embed;
mod engine;
mod eval;
mod exception;
pub mod explain;
mod function;
mod globals;
mod interpreter;
mod iteration;
mod limits;
mod message;
mod names;
mod number;
mod object;
mod operators;
mod promise;
mod realm;
mod regexp;
mod report;
mod require;
mod source;
mod string;
mod symbols;
mod tiering;
mod uncaught;
mod unit;
mod value_class;
mod vm;

pub use engine::{Engine, Options};
pub use hidden_class_assembly as modules;
pub use hidden_class_ic::Caching;
pub use limits::{Interrupt, Limits, Stop};
pub use report::{Error, StackFrame};
pub use source::Location;
pub use tiering::{Jit, JitStatistics};
