//! Throwing: the pending exception, error objects, and where they came from.

use std::fmt::{Display, Write};

use hidden_class_heap::{Attributes, Boxed, Key, Kind, Object, Str, Tracer, Value};

use crate::interpreter::Code;
use crate::report::StackFrame;
use crate::vm::Vm;

/// The most frames that a stack trace has.
const TRACE_FRAMES: usize = 10;
/// Room for most stack traces.
const TRACE_BYTES: usize = 1000;

/// An exception is pending in [`Vm::exception`].
#[derive(Debug)]
pub(crate) struct Thrown(());

impl Thrown {
    /// Passes on the exception that is pending already.
    pub(crate) fn pending() -> Self {
        Self(())
    }
}

pub(crate) type JsResult<T = Value> = Result<T, Thrown>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Error,
    Aggregate,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

impl ErrorKind {
    pub(crate) const ALL: [Self; 8] = [
        Self::Error,
        Self::Aggregate,
        Self::Eval,
        Self::Range,
        Self::Reference,
        Self::Syntax,
        Self::Type,
        Self::Uri,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Aggregate => "AggregateError",
            Self::Eval => "EvalError",
            Self::Range => "RangeError",
            Self::Reference => "ReferenceError",
            Self::Syntax => "SyntaxError",
            Self::Type => "TypeError",
            Self::Uri => "URIError",
        }
    }
}

/// The last value thrown.
#[derive(Default)]
pub(crate) struct Exception {
    value: Option<Value>,
    /// The innermost functions that were running, each with a position in its source.
    origin: Vec<(Boxed<Code>, u32)>,
}

impl Exception {
    pub(crate) fn value(&self) -> Value {
        self.value.unwrap_or(Value::UNDEFINED)
    }

    pub(crate) fn stack(&self) -> Vec<StackFrame> {
        self.origin.iter().map(|(code, position)| code.stack_frame(*position)).collect()
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        tracer.value(self.value());
        self.origin.iter().for_each(|&(code, _)| tracer.value(code));
    }
}

impl Vm {
    pub(crate) fn throw(&mut self, value: Value) -> Thrown {
        self.exception.value = Some(value);
        self.exception.origin.clear();
        self.exception.origin.extend(self.stack.positions().take(TRACE_FRAMES));
        Thrown(())
    }

    /// Like `throw`, but if the value is the last one thrown, it keeps its origin.
    pub(crate) fn rethrow(&mut self, value: Value) -> Thrown {
        if self.exception.value == Some(value) { Thrown(()) } else { self.throw(value) }
    }

    #[cold]
    pub(crate) fn error(&mut self, kind: ErrorKind, message: impl Display) -> Thrown {
        let message = self.text(&message.to_string());
        let error = self.new_error(self.realm.error_prototypes[kind as usize], Some(message));
        self.throw(error.into())
    }

    pub(crate) fn type_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Type, message)
    }

    pub(crate) fn range_error(&mut self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Range, message)
    }

    /// An error object, with a `stack` that describes the running functions.
    pub(crate) fn new_error(&mut self, prototype: Object, message: Option<Str>) -> Object {
        let error = self.new_with_fields(prototype, Kind::Error, []);
        let stack = self.stack_text(error, message);
        self.add_property(error, self.names.stack, stack.into(), Attributes::HIDDEN);
        if let Some(message) = message {
            self.add_property(error, self.names.message, message.into(), Attributes::HIDDEN);
        }
        error
    }

    /// An error's name and message, and a line for each running function.
    pub(crate) fn stack_text(&mut self, error: Object, message: Option<Str>) -> Str {
        let mut stack = String::with_capacity(TRACE_BYTES);
        stack.push_str(self.quiet_get(error, self.names.name).as_deref().unwrap_or("Error"));
        if let Some(message) = message.filter(|message| !message.is_empty()) {
            let _ = write!(stack, ": {}", self.heap.flatten(message).units());
        }
        for (code, position) in self.stack.positions().take(TRACE_FRAMES) {
            stack.push_str("\n    at ");
            code.describe(&mut stack, position);
        }
        self.text(&stack)
    }

    /// A data property's text, if it is a string. No script runs.
    pub(crate) fn quiet_get(&mut self, object: Object, key: Key) -> Option<String> {
        let string = self.find_property(object, key)?.value.as_string()?;
        Some(self.heap.flatten(string).units().to_string())
    }
}
