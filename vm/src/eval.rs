//! Turning source text into functions: scripts, `eval`, and the `Function` constructors.

use hidden_class_bytecode::FunctionIndex;
use hidden_class_compiler::{Goal, compile_as};
use hidden_class_heap::{Boxed, Object, Str, Value};

use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::interpreter::Code;
use crate::report::Source;
use crate::unit::Unit;
use crate::vm::Vm;

impl Vm {
    /// The top-level code of a unit, as a function that closes over `scope`.
    pub(crate) fn top_level(&mut self, unit: Boxed<Unit>, scope: Value) -> Object {
        let code = Code::new(&mut self.heap, unit, FunctionIndex(0));
        self.heap.object(self.realm.closure, Value::UNDEFINED, [code.into(), scope])
    }

    /// A string as source text. A lone surrogate becomes U+FFFD.
    pub(crate) fn source_text(&mut self, source: Str) -> String {
        self.heap.flatten(source).units().to_string()
    }

    /// Compiles code that a script has made, declares its globals, and returns it as a function.
    pub(crate) fn compile(&mut self, text: &str, goal: Goal<'_>, scope: Value) -> JsResult<Object> {
        self.check_stack()?;
        let source = Source::new("<eval>", text);
        let script = compile_as(&source.text, goal).map_err(|error| self.error(ErrorKind::Syntax, error))?;
        let unit = self.heap.boxed(Unit::new(source, script));
        self.declare_globals(&unit, true).map_err(|_| Thrown::pending())?;
        Ok(self.top_level(unit, scope))
    }

    /// Runs code that a script has made, in the global scope.
    pub(crate) fn evaluate(&mut self, text: &str, goal: Goal<'_>) -> JsResult {
        let code = self.compile(text, goal, Value::UNDEFINED)?;
        self.call(code.into(), self.realm.global.into(), &[])
    }
}
