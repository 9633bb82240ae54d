//! Generated scripts, which must log the same with caches off, on and verified, in each tier of the JIT, and
//! under collector stress.

mod compute;
mod generate;

use std::borrow::Cow;

use hidden_class_vm::{Caching, Engine, Jit, Options};

use self::generate::Generator;
use crate::{Dice, Driver};

const PRELUDE: &str = include_str!("prelude.js");

/// Checks the script of these bytes.
pub fn check(bytes: &[u8]) {
    Step::check(bytes);
}

/// The body of an arrow function.
#[derive(Clone)]
pub struct Step(pub Cow<'static, str>);

impl std::fmt::Debug for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Step({:?}.into())", self.0)
    }
}

/// A script that fills the variable `log`.
pub fn source(steps: &[Step]) -> String {
    let steps: String = steps.iter().map(|Step(code)| format!("step(() => {code});\n")).collect();
    format!("{PRELUDE}{steps}")
}

/// The log of a script, once its promise jobs have run.
///
/// # Panics
/// If it throws.
pub fn evaluate(source: &str, options: Options) -> String {
    let mut engine = Engine::new(options, std::io::sink());
    let log = engine.evaluate("generated.js", source).and_then(|_| engine.evaluate("log.js", "log"));
    log.unwrap_or_else(|error| panic!("{error}"))
}

impl Driver for Step {
    const MAX_STEPS: usize = 40;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let computes = dice.below(8) == 7;
        Self(
            if computes { compute::statement(dice) } else { Generator { dice, depth: 2 }.statement() }.into(),
        )
    }

    /// Collector stress is slow, so it is only one setting in four.
    fn run(setting: u8, steps: &[Self]) {
        let source = source(steps);
        let expected = evaluate(&source, Options { caching: Caching::Off, ..Options::default() });
        let caching = if setting % 8 == 1 { Caching::Verify } else { Caching::On };
        let jit = match setting % 8 {
            0 | 2 => Jit::Off,
            3 => Jit::Eager,
            _ => Jit::Stress,
        };
        assert_eq!(
            evaluate(&source, Options { caching, gc_stress: setting.is_multiple_of(4), jit }),
            expected
        );
    }
}
