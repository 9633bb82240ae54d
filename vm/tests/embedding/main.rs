//! The embedding API, as a host uses it.

mod classes;
mod collection;
mod limits;
mod self_binding;
mod values;

use hidden_class_vm::embed::{Context, Result};
use hidden_class_vm::{Caching, Engine, Options};

fn engine() -> Engine {
    Engine::new(Options::default(), std::io::sink())
}

/// Runs a test with caches on, off and verified, and with a collection at every chance.
fn in_every_mode(test: impl Fn(&mut Context<'_>) -> Result<()>) {
    let modes = [(Caching::On, false), (Caching::Off, false), (Caching::Verify, false), (Caching::On, true)];
    for (caching, gc_stress) in modes {
        let options = Options { caching, gc_stress, ..Options::default() };
        let result = test(&mut Engine::new(options, std::io::sink()).context());
        result.unwrap_or_else(|exception| panic!("{options:?}: {exception}"));
    }
}

/// Checks what each expression gives as a string, or else throws.
#[track_caller]
fn check(cx: &mut Context<'_>, cases: &[(&str, &str)]) {
    for &(source, expected) in cases {
        let result = cx.eval::<String>("test.js", &format!("String({source})"));
        assert_eq!(
            result.unwrap_or_else(|exception| exception.report().message.clone()),
            expected,
            "{source}"
        );
    }
}

#[track_caller]
fn message<T>(result: Result<T>) -> String {
    result.err().expect("it should fail").report().message.clone()
}
