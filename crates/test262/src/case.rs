//! Running one test, in each mode that it asks for, on a fresh engine.

use std::cell::RefCell;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use hidden_class_vm::{Engine, Error, Options};

use crate::Outcome;
use crate::front_matter::FrontMatter;
use crate::lists::Scope;

const HOST: &str = "var $262 = { global: this, evalScript: evalScript }; delete this.evalScript;";
const ASYNC_PASSED: &str = "Test262:AsyncTestComplete";
const ASYNC_FAILED: &str = "Test262:AsyncTestFailure:";

#[derive(Clone, Default)]
struct Printed(Rc<RefCell<Vec<u8>>>);

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Runner<'a> {
    pub checkout: &'a Path,
    pub scope: Scope,
    pub options: Options,
}

impl Runner<'_> {
    pub fn run(&self, name: &str) -> Outcome {
        self.run_modes(name).unwrap_or_else(Outcome::Failed)
    }

    fn run_modes(&self, name: &str) -> Result<Outcome, String> {
        let source = self.read("test", name)?;
        let matter = FrontMatter::of(&source).ok_or("the test has no front matter")?;
        if !self.scope.contains(&matter) {
            return Ok(Outcome::OutOfScope);
        }
        if !matter.has_flag("onlyStrict") {
            self.run_once(name, &source, &matter)?;
        }
        if !matter.has_flag("noStrict") && !matter.has_flag("raw") {
            let strict = format!("\"use strict\";\n{source}");
            self.run_once(name, &strict, &matter).map_err(|cause| format!("(strict) {cause}"))?;
        }
        Ok(Outcome::Passed)
    }

    fn read(&self, folder: &str, name: &str) -> Result<String, String> {
        let path = self.checkout.join(folder).join(name);
        fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    fn run_once(&self, name: &str, source: &str, matter: &FrontMatter<'_>) -> Result<(), String> {
        let printed = Printed::default();
        let mut engine = Engine::new(self.options, printed.clone());
        engine.ignore_unhandled_rejections();
        if !matter.has_flag("raw") {
            self.load_harness(&mut engine, matter)?;
        }
        // A test that must fail to parse starts by throwing a string, so the type tells the phase too.
        match (engine.run(name, source).map_err(message), matter.negative) {
            (Ok(()), None) if matter.has_flag("async") => {
                verdict(&String::from_utf8_lossy(&printed.0.take()))
            }
            (result, None) => result,
            (Err(thrown), Some(expected)) if thrown.split(':').next() == Some(expected) => Ok(()),
            (Err(thrown), Some(expected)) => Err(format!("expected a {expected}, but got {thrown}")),
            (Ok(()), Some(expected)) => Err(format!("expected a {expected}, but nothing was thrown")),
        }
    }

    fn load_harness(&self, engine: &mut Engine, matter: &FrontMatter<'_>) -> Result<(), String> {
        engine.define_script_runner("evalScript");
        engine.run("host.js", HOST).map_err(message)?;
        let done = matter.has_flag("async").then_some("doneprintHandle.js");
        ["assert.js", "sta.js"].into_iter().chain(done).chain(matter.includes.iter().copied()).try_for_each(
            |file| {
                let source = self.read("harness", file)?;
                engine.run(file, &source).map_err(|error| format!("{file}: {}", message(error)))
            },
        )
    }
}

fn message(error: Error) -> String {
    error.message.strip_prefix("Uncaught ").unwrap_or(&error.message).into()
}

/// Reads what an asynchronous test has printed.
fn verdict(printed: &str) -> Result<(), String> {
    match printed.lines().find_map(|line| line.strip_prefix(ASYNC_FAILED)) {
        Some(cause) => Err(cause.into()),
        None if printed.lines().any(|line| line == ASYNC_PASSED) => Ok(()),
        None => Err("the test never called $DONE".into()),
    }
}
