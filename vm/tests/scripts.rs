//! Runs every script under `tests/` in each mode, and compares what it prints with its `.out` file.
//!
//! A script that starts with `const N = …;` prints the same for any `N` from 2,000 up, so the slow modes
//! and builds lower it. `scripts/prelude.js` runs first, in the same global scope.
//!
//! If `HCJS` names a binary, that runs them. So an optimised engine is tested as it ships, and linked once.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::Arc;
use std::{env, fs, thread};

use hidden_class_vm::modules::{Assembly, Builder, Files, Module};
use hidden_class_vm::{Caching, Engine, Error, Jit, Options};

const FOLDERS: [&str; 4] = ["cases", "scripts/builtins", "scripts/language", "scripts/engine"];
const PRELUDE: &str = include_str!("scripts/prelude.js");
const SMALLEST_SIZE: &str = "const N = 2000;";
/// Small, so that the scripts that exhaust it do so soon.
const STACK_BYTES: usize = 1 << 20;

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

fn scripts() -> Vec<PathBuf> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let entries = FOLDERS.iter().flat_map(|folder| fs::read_dir(tests.join(folder)).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "js"));
    paths.sort();
    paths
}

/// What a script is run from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Source,
    Assembly,
    /// From source, while its sites are recorded.
    Explained,
}

/// What the script prints, and then the report of its failure, if any.
fn run(path: &Path, options: Options, form: Form) -> String {
    let (mut source, binary) = (fs::read_to_string(path).unwrap(), env::var_os("HCJS"));
    let is_slow = options.gc_stress || form == Form::Explained;
    if source.starts_with("const N = ") && (is_slow || (cfg!(debug_assertions) && binary.is_none())) {
        source.replace_range(..source.find('\n').unwrap(), SMALLEST_SIZE);
    }
    let prelude = if path.parent().unwrap().ends_with("cases") { "" } else { PRELUDE };
    let script = (path.file_name().unwrap().to_str().unwrap(), source.as_str());
    match binary.filter(|_| form != Form::Explained) {
        Some(binary) => run_binary(binary.as_ref(), prelude, script, options, form),
        None => {
            let printed = Printed::default();
            let failure = run_engine(Engine::new(options, printed.clone()), prelude, script, form).err();
            String::from_utf8(printed.0.take()).unwrap()
                + &failure.map(|error| error.to_string()).unwrap_or_default()
        }
    }
}

fn run_engine(
    mut engine: Engine,
    prelude: &str,
    (name, source): (&str, &str),
    form: Form,
) -> Result<(), Error> {
    if form == Form::Explained {
        engine.explain_sites();
    }
    engine.run("prelude.js", prelude)?;
    if form != Form::Assembly {
        let outcome = engine.run(name, source);
        assert_eq!(engine.explanation().report.shapes.is_empty(), form == Form::Source);
        return outcome;
    }
    let builder = Builder { entry_points: vec![Module::script(name, source)?], ..Builder::default() };
    engine.run_assembly(&Arc::new(Assembly::from_bytes(builder.build(&Files::default())?.bytes)?))
}

fn run_binary(
    binary: &Path,
    prelude: &str,
    (name, source): (&str, &str),
    options: Options,
    form: Form,
) -> String {
    let [caches, jit] = [format!("--caches={:?}", options.caching), format!("--jit={:?}", options.jit)];
    let mut flags = vec![caches.to_lowercase(), jit.to_lowercase(), format!("--max-stack={STACK_BYTES}")];
    flags.extend(options.gc_stress.then(|| "--gc-stress".into()));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{form:?}{}", flags.concat()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("prelude.js"), prelude)
        .and_then(|()| fs::write(folder.join(name), source))
        .unwrap();
    let hcjs = |flags: &[String], rest: &[&str]| {
        let (mut command, both) = (Command::new(binary), fs::File::create(folder.join("printed")).unwrap());
        command.current_dir(&folder).args(flags).args(rest).stdout(both.try_clone().unwrap()).stderr(both);
        let (status, printed) =
            (command.status().unwrap(), fs::read_to_string(folder.join("printed")).unwrap());
        assert!(matches!(status.code(), Some(0 | 1)), "{status}: {printed}");
        if status.success() { printed } else { printed.trim_end().into() }
    };
    match form {
        Form::Source | Form::Explained => hcjs(&flags, &["prelude.js", name]),
        Form::Assembly => {
            hcjs(&[], &["build", name, "-o", "app.hcm"]) + &hcjs(&flags, &["prelude.js", "app.hcm"])
        }
    }
}

/// The first line that differs, if any.
fn difference(path: &Path, options: Options, form: Form) -> Option<String> {
    let expected = fs::read_to_string(path.with_extension("out")).unwrap();
    // A panic names its thread, and so the script.
    let thread = thread::Builder::new().name(path.display().to_string()).stack_size(STACK_BYTES);
    let actual =
        thread::scope(|scope| thread.spawn_scoped(scope, || run(path, options, form)).unwrap().join());
    let actual = actual.unwrap_or_else(|_| "a panic".into());
    (actual != expected).then(|| {
        let same = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
        let [actual, expected] = [&actual, &expected].map(|text| text.lines().nth(same).unwrap_or("the end"));
        format!("{}, output line {}\n  expected: {expected}\n     found: {actual}", path.display(), same + 1)
    })
}

fn check_all(caching: Caching, gc_stress: bool) {
    check_all_with(Options { caching, gc_stress, jit: Jit::Off }, Form::Source);
}

fn check_all_with(options: Options, form: Form) {
    let differences: Vec<_> = scripts().iter().filter_map(|path| difference(path, options, form)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn with_caches_on() {
    check_all(Caching::On, false);
}

#[test]
fn with_caches_off() {
    check_all(Caching::Off, false);
}

#[test]
fn with_caches_verified() {
    check_all(Caching::Verify, false);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes minutes without full optimisation")]
fn collecting_at_every_chance() {
    check_all(Caching::On, true);
}

#[test]
fn compiling_what_is_hot() {
    check_all_with(Options::default(), Form::Source);
}

#[test]
fn compiling_each_function() {
    check_all_with(Options { jit: Jit::Eager, ..Options::default() }, Form::Source);
}

#[test]
fn failing_guards_at_random() {
    check_all_with(Options { jit: Jit::Stress, ..Options::default() }, Form::Source);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes minutes without full optimisation")]
fn collecting_under_compiled_code() {
    check_all_with(Options { jit: Jit::Stress, gc_stress: true, ..Options::default() }, Form::Source);
}

#[test]
fn explaining_each_site() {
    check_all_with(Options::default(), Form::Explained);
}

#[test]
fn from_an_assembly() {
    check_all_with(Options::default(), Form::Assembly);
}
