//! `require`, `hcjs build` and `hcjs inspect`, on the program in `app/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
const BUILD: [&str; 4] = ["build", "app/main.js", "--include", "app/lib/flaky.js"];

/// The exit code, and then standard output and standard error.
fn run(folder: impl AsRef<Path>, arguments: &[&str]) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_hcjs")).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn expected() -> (i32, String) {
    (1, include_str!("app/main.out").into())
}

fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    folder
}

/// Builds `app.hcm` in a new folder.
fn build(name: &str, options: &[&str]) -> PathBuf {
    let folder = scratch(name);
    let output = folder.join("app.hcm");
    assert_eq!(
        run(TESTS, &[&BUILD[..], options, &["-o", output.to_str().unwrap()]].concat()),
        (0, String::new())
    );
    folder
}

#[track_caller]
fn fails(folder: &Path, arguments: &[&str], expected: &str) {
    let (code, output) = run(folder, arguments);
    assert!(code == 1 && output.contains(expected), "{code} {output}");
}

#[test]
fn source_and_assemblies_give_the_same_output_and_stack_traces() {
    assert_eq!(run(TESTS, &["app/main.js"]), expected());
    assert_eq!(run(TESTS, &["--gc-stress", "app/main.js"]), expected());
    assert_eq!(run(build("whole", &[]), &["app.hcm"]), expected());
    assert_eq!(run(build("split", &["--split"]).join(".."), &["split/app.hcm"]), expected());
}

/// The file is never rebuilt: every release must run it.
#[test]
fn an_assembly_of_format_1_runs() {
    assert_eq!(run(TESTS, &["format-1.hcm"]), expected());
    assert_eq!(run(TESTS, &["inspect", "format-1.hcm"]).0, 0);
}

#[test]
fn every_build_gives_the_same_bytes() {
    let [first, second] = ["first", "second"].map(|name| fs::read(build(name, &[]).join("app.hcm")).unwrap());
    assert!(first == second);
}

#[test]
fn inspect_shows_the_manifest_classes_and_code() {
    let (code, text) = run(build("inspected", &["--version", "1.2"]), &["inspect", "app.hcm"]);
    assert_eq!(code, 0);
    for line in [
        "assembly \"app\" \"1.2\"",
        "requires \"./lib\": \"app/lib/index.js\"",
        "Getter \"area\"",
        "GetPrivate",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    assert!(run(TESTS, &["inspect", "app/main.js"]).1.contains("function #0"));
}

#[test]
fn a_bad_assembly_is_named_with_the_cause() {
    let folder = build("bad", &["--split"]);
    let bytes = fs::read(folder.join("app.hcm")).unwrap();
    let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    for (contents, cause) in [
        (b"print(1)".to_vec(), "the file is no assembly"),
        (bytes[..bytes.len() - 1].into(), "the assembly is truncated"),
        (changed(8), "the assembly has format 3, which only a newer hcjs can read"),
        (changed(30), "the assembly is damaged: the manifest"),
        (changed(bytes.len() - 200), "the assembly is damaged: \"app/main.js\""),
    ] {
        fs::write(folder.join("other.hcm"), contents).unwrap();
        fails(&folder, &["other.hcm"], &format!("hcjs: other.hcm: {cause}"));
    }
    let parts = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    parts.filter(|path| path.extension().unwrap() == "hcp").for_each(|path| fs::remove_file(path).unwrap());
    fails(&folder, &["app.hcm"], "of the assembly, with \"app/lib/index.js\", cannot be read");
}

#[test]
fn bad_input_is_reported_and_nothing_is_overwritten() {
    let folder = scratch("input");
    for (name, text) in [
        ("main.js", "require('./broken')"),
        ("broken.js", "\nlet let"),
        ("bad.json", "{,}"),
        ("notes.hcm", "mine"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    fails(&folder, &["main.js"], "SyntaxError: broken.js:2:5: ");
    fails(&folder, &["build", "main.js", "-o", "app.hcm"], "broken.js:2:5\n");
    fails(&folder, &["-e", "require('./bad')"], "SyntaxError: bad.json: Unexpected");
    fails(&folder, &["-e", "require('fs')"], "cannot find the module \"fs\"");
    fs::write(folder.join("main.js"), "require('./absent')").unwrap();
    fails(&folder, &["build", "main.js", "-o", "notes.hcm"], "warning: cannot find the module \"./absent\"");
    assert_eq!(fs::read_to_string(folder.join("notes.hcm")).unwrap(), "mine");
    assert!(!folder.join("app.hcm").exists());
}

#[test]
#[cfg(unix)]
fn a_module_has_one_instance_by_whatever_path() {
    let folder = scratch("links");
    fs::write(folder.join("one.js"), "").unwrap();
    std::os::unix::fs::symlink("one.js", folder.join("link.js")).unwrap();
    fs::write(
        folder.join("main.js"),
        "print(new Set([require('./one'), require('./link'), require('../links/one')]).size)",
    )
    .unwrap();
    assert_eq!(run(&folder, &["build", "main.js", "-o", "app.hcm"]).0, 0);
    assert_eq!(run(&folder, &["main.js", "app.hcm"]), (0, "1\n1\n".into()));
}

/// A new folder with these files.
fn with_files(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = scratch(name);
    fs::create_dir(folder.join("lib")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

#[test]
fn paths_start_from_the_file_that_owns_the_require() {
    let main = "require('./lib/m')(require); Promise.resolve('./x').then(require).then(print)";
    let module = "module.exports = theirs => print(theirs('./x'), require(__dirname + '/x'))";
    let [outer, inner] = ["module.exports = 'outer'", "module.exports = 'inner'"];
    let folder = with_files(
        "owners",
        &[("main.js", main), ("lib/m.js", module), ("x.js", outer), ("lib/x.js", inner)],
    );
    assert_eq!(
        run(&folder, &["build", "main.js", "--include=x.js", "--include=lib/x.js", "-o", "app.hcm"]).0,
        0
    );
    for file in ["main.js", "app.hcm"] {
        assert_eq!(run(&folder, &[file]), (0, "outer inner\nouter\n".into()));
    }
}

#[test]
#[cfg(unix)]
fn a_module_is_named_by_its_real_path() {
    let main = "function never() { require('./m'); } require('./lib/m')";
    let folder = with_files("real", &[("main.js", main), ("lib/m.js", "print(__filename)")]);
    std::os::unix::fs::symlink("lib/m.js", folder.join("m.js")).unwrap();
    assert_eq!(run(&folder, &["build", "main.js", "-o", "app.hcm"]).0, 0);
    assert_eq!(run(&folder, &["main.js", "app.hcm"]), (0, "lib/m.js\nlib/m.js\n".into()));
}

#[test]
fn a_missing_part_cannot_be_caught() {
    let folder =
        with_files("optional", &[("main.js", "try { require('./a'); } catch {}"), ("a.js", "return")]);
    assert_eq!(run(&folder, &["inspect", "a.js"]).0, 0);
    assert_eq!(run(&folder, &["build", "main.js", "--split", "-o", "app.hcm"]).0, 0);
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|it| it == "hcp"))
        .for_each(|part| fs::remove_file(part).unwrap());
    fails(&folder, &["app.hcm"], "cannot be read");
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_stays_one() {
    let folder = scratch("linked-output");
    fs::create_dir(folder.join("out")).unwrap();
    fs::write(folder.join("main.js"), "print(require('./part'))").unwrap();
    std::os::unix::fs::symlink("out/real.hcm", folder.join("app.hcm")).unwrap();
    // At first the link leads nowhere.
    for answer in ["1", "2"] {
        fs::write(folder.join("part.js"), format!("module.exports = {answer}")).unwrap();
        assert_eq!(run(&folder, &["build", "main.js", "--split", "-o", "app.hcm"]).0, 0);
        assert!(folder.join("app.hcm").is_symlink());
        assert_eq!(run(&folder, &["out/real.hcm"]), (0, format!("{answer}\n")));
    }
    std::os::unix::fs::symlink("loop.hcm", folder.join("loop.hcm")).unwrap();
    fails(&folder, &["build", "main.js", "-o", "loop.hcm"], "too many levels of symbolic links");
}
