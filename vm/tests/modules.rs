//! Modules and assemblies, as a host uses them.

use std::sync::{Arc, Mutex};

use hidden_class_vm::modules::{Assembly, Builder, Built, Error, Module, Resolver, candidates};
use hidden_class_vm::{Engine, Options};

/// Modules by name.
struct Memory(&'static [(&'static str, &'static str)]);

impl Resolver for Memory {
    fn resolve(&self, from: &str, specifier: &str) -> Result<String, Error> {
        let found =
            candidates(from, specifier).into_iter().find(|name| self.0.iter().any(|file| file.0 == name));
        found.ok_or_else(|| Error::NotFound { specifier: specifier.into(), from: from.into() })
    }

    fn load(&self, name: &str) -> Result<Module, Error> {
        Module::required(name, self.0.iter().find(|file| file.0 == name).unwrap().1)
    }
}

const LIBRARY: Memory = Memory(&[
    ("used.js", "exports.called = () => 'called'; exports.spared = () => 'spared'"),
    ("unused.js", "module.exports = 'unused'"),
]);
const MAIN: &str = "var result = require('./used').called(); function later() { return require('./unused') }";

fn build(split: bool) -> Built {
    let entry_points = vec![Module::script("main.js", MAIN).unwrap()];
    let resources = [("logo.png".into(), vec![0xff, 0])].into();
    Builder { entry_points, resources, split, ..Builder::default() }.build(&LIBRARY).unwrap()
}

fn engine() -> Engine {
    Engine::new(Options::default(), std::io::sink())
}

fn result(assembly: &Arc<Assembly>) -> Result<String, hidden_class_vm::Error> {
    let mut engine = engine();
    engine.run_assembly(assembly)?;
    engine.evaluate("", "result + later()")
}

#[test]
fn only_a_host_that_asks_for_require_gets_it() {
    let mut engine = engine();
    assert_eq!(engine.evaluate("", "typeof require").unwrap(), "undefined");
    engine.run_with(&Module::script("main.js", MAIN).unwrap(), Arc::new(LIBRARY)).unwrap();
    assert_eq!(engine.evaluate("", "result + later()").unwrap(), "calledunused");
    assert!(engine.run("", "require('./used')").unwrap_err().message.contains("has a resolver"));
}

#[test]
fn a_function_that_is_never_called_is_never_decoded() {
    let assembly = Arc::new(Assembly::from_bytes(build(false).bytes).unwrap());
    let module = assembly.load("used.js").unwrap();
    let decoded = || Vec::from_iter(module.program().unwrap().loaded().map(|body| body.is_some()));
    assert_eq!(decoded(), [false; 4]);
    engine().run_assembly(&assembly).unwrap();
    assert_eq!(decoded(), [true, true, true, false]);
}

#[test]
fn a_module_that_is_never_required_is_never_opened() {
    let (Built { bytes, parts, .. }, opened) = (build(true), Arc::new(Mutex::new(Vec::new())));
    let log = opened.clone();
    let assembly = Arc::new(Assembly::from_bytes(bytes).unwrap().with_parts(move |name| {
        let index = parts.iter().position(|part| part.0 == name).unwrap();
        log.lock().unwrap().push(index);
        Ok(parts[index].1.clone())
    }));
    engine().run_assembly(&assembly).unwrap();
    assert_eq!(*opened.lock().unwrap(), [0]);
    assert_eq!(result(&assembly).unwrap(), "calledunused");
    assert_eq!(assembly.resource("logo.png").unwrap().unwrap(), [0xff, 0]);
    assert_eq!(*opened.lock().unwrap(), [0, 1, 2]);
}

#[test]
fn one_assembly_serves_engines_on_many_threads() {
    let assembly = Arc::new(Assembly::from_bytes(build(false).bytes).unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(result(&assembly).unwrap(), "calledunused"));
        }
    });
}

#[test]
fn every_cut_and_every_changed_byte_is_noticed() {
    let bytes = build(false).bytes;
    for len in 1..bytes.len() {
        assert!(matches!(Assembly::from_bytes(&bytes[..len]), Err(Error::Truncated)), "{len}");
    }
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(Assembly::from_bytes(damaged).and_then(|assembly| assembly.inspect()).is_err(), "{at}");
    }
}

#[test]
fn bytecode_of_another_version_is_not_even_read() {
    let mut bytes = build(false).bytes;
    let manifest = Assembly::from_bytes(&*bytes).unwrap().manifest().clone();
    let code = bytes.windows(MAIN.len()).position(|window| window == MAIN.as_bytes()).unwrap() + MAIN.len();
    bytes[code..][..manifest.items[0].sections[1].len as usize].fill(0xff);
    assert!(
        result(&Assembly::ignoring_checksums(&*bytes).unwrap().into())
            .unwrap_err()
            .message
            .contains("invalid")
    );
    // After the header come the name and the version, which are empty.
    bytes[22] ^= 1;
    let assembly = Arc::new(Assembly::ignoring_checksums(bytes).unwrap());
    assert_eq!(assembly.manifest().bytecode, manifest.bytecode ^ 1);
    assert_eq!(result(&assembly).unwrap(), "calledunused");
}
