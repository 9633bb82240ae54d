//! Exceptions as Rust errors, and back; and the catching of the host's panics.

use std::fmt::{self, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Value;
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::vm::Vm;
use crate::{Error, Stop};

/// What anything that may run a script gives.
pub type Result<T, E = Exception> = std::result::Result<T, E>;

/// What a script has thrown, or is to have thrown at it.
///
/// A host function that returns one throws it: the very same value, if it came from a script. It converts
/// into an [`Error`], which has no value and so can go to another thread.
#[derive(Clone, Debug)]
pub struct Exception(Box<(Cause, Error)>);

#[derive(Clone, Debug)]
enum Cause {
    Thrown(Value),
    /// An error object that has yet to be made.
    New(ErrorKind, String),
}

impl Exception {
    #[cold]
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new((
            Cause::New(kind, message.to_string()),
            Error::new(format!("{}: {message}", kind.name())),
        )))
    }

    /// An `Error` with this message. It suits `map_err`.
    pub fn error(message: impl Display) -> Self {
        Self::new(ErrorKind::Error, message)
    }

    /// A `TypeError`.
    pub fn type_error(message: impl Display) -> Self {
        Self::new(ErrorKind::Type, message)
    }

    /// A `RangeError`.
    pub fn range_error(message: impl Display) -> Self {
        Self::new(ErrorKind::Range, message)
    }

    /// Any value, to be thrown as it is.
    pub fn throw(value: Value) -> Self {
        let message = format!("Uncaught {value:?}");
        Self(Box::new((Cause::Thrown(value), Error::new(message))))
    }

    pub(super) fn syntax(report: Error) -> Self {
        let message = report.message.trim_start_matches("SyntaxError: ").into();
        Self(Box::new((Cause::New(ErrorKind::Syntax, message), report)))
    }

    /// The exception that is pending, of which `report` tells.
    #[cold]
    pub(super) fn pending(vm: &mut Vm, report: Error) -> Self {
        Self(Box::new((Cause::Thrown(vm.hold(vm.exception.value())), report)))
    }

    /// The value that was thrown. An error that was made in Rust, or by the parser, has none yet.
    pub fn value(&self) -> Option<&Value> {
        if let Cause::Thrown(value) = &self.0.0 { Some(value) } else { None }
    }

    /// The message, the place and the stack.
    pub fn report(&self) -> &Error {
        &self.0.1
    }

    /// Why the script was ended, if that was not its own doing.
    pub fn stop(&self) -> Option<&Stop> {
        self.report().stop.as_ref()
    }
}

impl Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report().fmt(f)
    }
}

impl std::error::Error for Exception {}

impl From<Exception> for Error {
    fn from(exception: Exception) -> Self {
        exception.0.1
    }
}

/// Runs the host's code. Nothing of the VM's may be half changed meanwhile.
#[inline(always)]
pub(crate) fn contained<R>(action: impl FnOnce() -> R) -> Result<R, Stop> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| {
        let text = payload.downcast_ref::<&str>().copied();
        let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        Stop::Panicked(text.unwrap_or("no message").into())
    })
}

impl Vm {
    /// Throws what the host has returned.
    #[cold]
    pub(super) fn raise(&mut self, exception: Exception) -> Thrown {
        if let Err(stopping) = self.check_running() {
            return stopping;
        }
        match exception.0.0 {
            Cause::New(kind, message) => self.error(kind, message),
            Cause::Thrown(value) => match self.raw(&value) {
                Ok(raw) => self.rethrow(raw),
                Err(unusable) => self.raise(unusable),
            },
        }
    }

    /// Runs the host's code for a script. An error is thrown, and a panic stops the script. So does a stop
    /// that the host has ignored.
    #[inline(always)]
    pub(super) fn run_host<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> JsResult<T> {
        match contained(|| action(self)) {
            Ok(Ok(result)) => self.check_running().map(|()| result),
            Ok(Err(exception)) => Err(self.raise(exception)),
            Err(panic) => Err(self.stop(panic)),
        }
    }
}
