//! Turning source text into functions: scripts, `eval`, and the `Function` constructors.

use hidden_class_bytecode::{EvalSite, FunctionIndex, Program};
use hidden_class_compiler::{Goal, compile_as};
use hidden_class_heap::{Boxed, Object, Str, Value};

use crate::compiled::{Compiled, Origin};
use crate::exception::{ErrorKind, JsResult, Thrown};
use crate::interpreter::Code;
use crate::source::Source;
use crate::unit::Unit;
use crate::vm::Vm;

impl Vm {
    /// The top-level code of a unit, as a function that closes over `scope`.
    pub(crate) fn top_level(&mut self, unit: Boxed<Unit>, scope: Value) -> Object {
        let code = Code::new(&mut self.heap, unit, FunctionIndex(0));
        self.heap.object(self.realm.closure, Value::UNDEFINED, [code.into(), scope])
    }

    /// Runs a script whose globals have been declared.
    pub(crate) fn start(&mut self, unit: Boxed<Unit>) -> JsResult {
        let main = self.top_level(unit, Value::UNDEFINED);
        self.call(main.into(), self.realm.global.into(), &[])
    }

    /// For code that the verifier has refused, or that has passed an instruction a value that no compiled
    /// script would.
    #[cold]
    pub(crate) fn invalid_bytecode(&mut self, cause: impl std::fmt::Display) -> Thrown {
        self.error(ErrorKind::Error, format_args!("The bytecode is invalid: {cause}"))
    }

    /// A string as source text. A lone surrogate becomes U+FFFD.
    pub(crate) fn source_text(&mut self, source: Str) -> String {
        self.heap.flatten(source).units().to_string()
    }

    /// Compiles code that a script has made, declares its globals, and returns it as a function.
    fn compile(&mut self, text: &str, origin: Origin, scope: Value) -> JsResult<Object> {
        self.check_stack()?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let foreign = matches!(origin, Origin::DirectEval(_, _, Some(_)));
        let (text, program) =
            self.compiled.get(text, &origin).map_or_else(|| self.compile_anew(text, origin), Ok)?;
        let mut unit = Unit::new(Source::new(self.compiled.name(), text), program, None);
        unit.foreign = foreign;
        let unit = self.heap.boxed(unit);
        self.declare_globals(&unit, true).map_err(|_| Thrown::pending())?;
        Ok(self.top_level(unit, scope))
    }

    fn compile_anew(&mut self, text: &str, origin: Origin) -> JsResult<Compiled> {
        let global = cfg!(debug_assertions).then_some(&[][..]);
        let (goal, sizes) = match &origin {
            Origin::IndirectEval => (Goal::IndirectEval, global),
            Origin::DirectEval(program, site, sizes) => {
                (Goal::DirectEval(program.script(), *site), sizes.as_deref())
            }
            &Origin::Function(body) => (Goal::Function { body }, global),
        };
        let script = compile_as(text, goal).map_err(|error| self.error(ErrorKind::Syntax, error))?;
        if let Some(sizes) = sizes {
            script.verify_in(sizes).map_err(|error| match error.defect() {
                hidden_class_bytecode::Defect::TooComplex => {
                    self.error(ErrorKind::Syntax, "The code is too complex")
                }
                _ => self.invalid_bytecode(error),
            })?;
        }
        let compiled: Compiled = (text.into(), Program::new(script).into());
        self.compiled.insert(origin, compiled.clone());
        Ok(compiled)
    }

    /// The code of the direct `eval` at this site, as a function that closes over `scope`.
    pub(crate) fn compile_eval(
        &mut self,
        text: &str,
        unit: &Unit,
        site: EvalSite,
        scope: Value,
    ) -> JsResult<Object> {
        let sizes = (unit.foreign || cfg!(debug_assertions)).then(|| {
            let scopes = std::iter::successors(scope.as_values(), |scope| scope.get(0)?.as_values());
            let mut sizes: Vec<_> = scopes.map(|scope| (scope.len() - 1) as u16).collect();
            sizes.reverse();
            sizes
        });
        self.compile(text, Origin::DirectEval(unit.program.clone(), site, sizes), scope)
    }

    /// Runs code that a script has made, in the global scope.
    pub(crate) fn evaluate(&mut self, text: &str, origin: Origin) -> JsResult {
        let code = self.compile(text, origin, Value::UNDEFINED)?;
        self.call(code.into(), self.realm.global.into(), &[])
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::Duration;

    use hidden_class_bytecode::{Body, Handler, Instruction, Label, Program, Register};

    use crate::unit::Unit;
    use crate::{Engine, Interrupt, Limits, Options, Stop};

    #[test]
    fn an_interrupt_stops_a_throw_that_is_its_own_handler() {
        let unit = crate::engine::compile("loop.js", "try { throw 0; } catch (e) {}").unwrap();
        let (mut script, src) = (unit.program.to_script().unwrap(), Register(2));
        let code = vec![Instruction::Move { dst: src, src: Register::THIS }, Instruction::Throw { src }];
        let handlers = vec![Handler { start: Label(1), end: Label(2), target: Label(1), exception: src }];
        script.functions[0].body = Body { code, positions: vec![0; 2], handlers, name_lists: Vec::new() };
        script.verify().unwrap();
        let unit = Unit::new(unit.source, Arc::new(Program::new(script)), None);

        let interrupt = Interrupt::new();
        let limits = Limits { interrupt: Some(interrupt.clone()), ..Limits::default() };
        let mut engine = Engine::with_limits(Options::default(), limits, std::io::sink());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(50));
            interrupt.request();
        });
        assert_eq!(engine.run_then(unit, |_, _| Ok(())).unwrap_err().stop, Some(Stop::Interrupted));
    }
}
