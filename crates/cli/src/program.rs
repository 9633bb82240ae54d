//! A script or an assembly that has been read, and can be run.

use std::io;
use std::sync::Arc;

use hidden_class_vm::Engine;
use hidden_class_vm::modules::{Assembly, Error, Files, Module};

use crate::arguments::Script;
use crate::{assemble, report};

pub enum Program {
    Script(Module),
    Assembly(Arc<Assembly>),
}

/// Each fails with a report.
impl Program {
    pub fn load(script: &Script) -> Result<Self, String> {
        let compiled = match script {
            Script::File(path) if assemble::is_assembly(path) => {
                let opened =
                    Assembly::open(path).and_then(|assembly| assembly.entry_points().map(|_| assembly));
                return Ok(Self::Assembly(Arc::new(
                    opened.map_err(|error| report::of_assembly(path, error))?,
                )));
            }
            Script::File(path) => Files::script(path),
            Script::Code(code) => Module::script("<eval>", code),
            Script::StandardInput => io::read_to_string(io::stdin())
                .map_err(|cause| Error::Read { name: "<stdin>".into(), cause })
                .and_then(|text| Module::script("<stdin>", &text)),
        };
        compiled.map(Self::Script).map_err(report::of)
    }

    pub fn run(&self, engine: &mut Engine, files: &Arc<Files>) -> Result<(), String> {
        let ran = match self {
            Self::Script(script) => engine.run_with(script, files.clone()),
            Self::Assembly(assembly) => engine.run_assembly(assembly),
        };
        ran.map_err(|error| error.to_string())
    }
}
