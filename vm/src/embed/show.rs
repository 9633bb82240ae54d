//! Values as text for a person, as a REPL needs them.

use super::{Context, Raw, Result, Value};
use crate::builtins::{Style, describe_shape, inspect};
use crate::vm::Vm;

/// Which of an engine's streams take a terminal's colour codes. By default neither does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colours {
    /// That of `console.log`. [`Context::inspect`] goes by this too.
    pub output: bool,
    /// That of `console.warn`, if it has [its own](crate::Engine::send_warnings_to).
    pub warnings: bool,
}

impl Context<'_> {
    /// From now on, `console` shows values in colour on these streams.
    pub fn set_colours(&mut self, colours: Colours) {
        self.vm.colours = colours;
    }

    /// A value as `console.log` shows it, but a string in quotes. No script runs.
    ///
    /// ```
    /// # let mut engine = hidden_class_vm::Engine::new(Default::default(), std::io::sink());
    /// let mut cx = engine.context();
    /// let ring = cx.eval("main.js", "const ring = { id: 'a' }; ring.next = ring")?;
    /// assert_eq!(cx.inspect(&ring)?, "<ref *1> { id: 'a', next: [Circular *1] }");
    /// # Ok::<(), hidden_class_vm::embed::Exception>(())
    /// ```
    pub fn inspect(&mut self, value: &Value) -> Result<String> {
        self.show(value, |vm, value| inspect(vm, value, Style::new(vm.colours.output)))
    }

    /// An object's shape, in lines for a person: whether it is shared or a dictionary, its prototype, and each
    /// key with its slot and attributes. No script runs.
    pub fn describe_shape(&mut self, value: &Value) -> Result<String> {
        self.show(value, describe_shape)
    }

    fn show(&mut self, value: &Value, show: fn(&mut Vm, Raw) -> String) -> Result<String> {
        let mut text = String::new();
        self.run(|vm| {
            let value = vm.open(value)?;
            text = show(vm, value);
            vm.poll().map(|()| Raw::UNDEFINED)
        })?;
        Ok(text)
    }
}
