//! One file, compiled.

use std::sync::Arc;

use hidden_class_bytecode::{Defect, Outline, Program};
use serde::{Deserialize, Serialize};

use crate::Error;

/// What a file is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A script, which runs in the global scope.
    Script,
    /// A CommonJS module, which has a scope of its own.
    CommonJs,
    /// A module that exports the value of its text.
    Json,
    /// Any bytes, for the host.
    Resource,
}

/// A script or a module with its source. It is cheap to clone, and engines on many threads can share it.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) name: Arc<str>,
    pub(crate) kind: Kind,
    pub(crate) text: Arc<str>,
    /// It comes from the compiler, or else verifies itself. JSON has none.
    pub(crate) program: Option<Arc<Program>>,
}

impl Module {
    /// Compiles a script. `name` is what error reports call it, and what its `require` starts from.
    ///
    /// # Errors
    /// [`Error::Syntax`].
    pub fn script(name: &str, text: &str) -> Result<Self, Error> {
        Self::compile(name, Kind::Script, text)
    }

    /// Compiles what `require` is to get: JSON if the name ends with `.json`, and otherwise CommonJS.
    ///
    /// # Errors
    /// [`Error::Syntax`]. JSON is parsed only when it is required.
    pub fn required(name: &str, text: &str) -> Result<Self, Error> {
        Self::compile(name, if name.ends_with(".json") { Kind::Json } else { Kind::CommonJs }, text)
    }

    pub(crate) fn compile(name: &str, kind: Kind, text: &str) -> Result<Self, Error> {
        let text = Arc::<str>::from(text.strip_prefix('\u{feff}').unwrap_or(text));
        let compiled = match kind {
            Kind::Script => Some(hidden_class_compiler::compile(&text)),
            Kind::CommonJs => Some(hidden_class_compiler::compile_module(&text)),
            Kind::Json | Kind::Resource => None,
        };
        let script = compiled.transpose().map_err(|error| Error::Syntax {
            name: name.into(),
            text: text.clone(),
            error,
        })?;
        if let Some(Err(error)) =
            script.as_ref().filter(|_| cfg!(debug_assertions)).map(|script| script.verify())
        {
            assert_eq!(error.defect(), Defect::TooComplex, "the compiler's output for {name}: {error}");
        }
        Ok(Self { name: name.into(), kind, text, program: script.map(|script| Program::new(script).into()) })
    }

    /// The same module with its outline, which one that comes from an assembly lacks.
    pub(crate) fn compiled_here(&self) -> Result<Self, Error> {
        match &self.program {
            Some(program) if program.is_decoded() => Self::compile(&self.name, self.kind, &self.text),
            _ => Ok(self.clone()),
        }
    }

    pub(crate) fn outline(&self) -> Result<Outline, Error> {
        Ok(self.compiled_here()?.program.map(|program| program.script().outline.clone()).unwrap_or_default())
    }

    /// The name of its file.
    pub fn name(&self) -> &Arc<str> {
        &self.name
    }

    /// What it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its source, without any byte-order mark.
    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Its bytecode, unless it is JSON.
    pub fn program(&self) -> Option<&Arc<Program>> {
        self.program.as_ref()
    }
}
