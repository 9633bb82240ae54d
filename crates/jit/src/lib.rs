//! The JIT of `hcjs`: a [`Snapshot`] of bytecode and feedback goes in, and machine code comes out.
//!
//! It knows nothing of the VM but the addresses in a [`Runtime`], and reads no cell, so it works on a thread
//! of its own. The code uses the interpreter's frames. Whatever it does not do inline, it asks the interpreter's
//! step for that instruction to do; and where a guard fails, it leaves through an [`Exit`].

mod backend;
mod build;
mod graph;
mod output;
mod runtime;
mod snapshot;
mod state;
mod types;
mod worker;

pub use output::{Compiled, Error, Exit, Guard, Pending, Reason};
pub use runtime::{CodeLayout, DONE, Helpers, OPEN, POSITIONS, Runtime, Status, link};
pub use snapshot::{
    Access, Answer, Call, Callee, Case, Construction, Detail, Heirs, Holder, Intrinsic, Layout, Op, Others,
    Place, Places, Plan, Probe, RowTable, Snapshot,
};
pub use types::Types;
pub use worker::{Job, submit};
