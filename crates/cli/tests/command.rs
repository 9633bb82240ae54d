//! Runs `hcjs` as a user would: the one that `HCJS` names, or else that of this build.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

fn hcjs(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("HCJS").unwrap_or(env!("CARGO_BIN_EXE_hcjs").into()));
    command.args(arguments).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Writes a file where `hcjs` runs, and returns its name.
fn file<'a>(name: &'a str, contents: &[u8]) -> &'a str {
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name), contents).unwrap();
    name
}

/// The exit code, standard output and standard error.
fn outcome(Output { status, stdout, stderr }: Output) -> (i32, String, String) {
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn run(arguments: &[&str]) -> (i32, String, String) {
    outcome(hcjs(arguments).output().unwrap())
}

fn success(output: &str) -> (i32, String, String) {
    (0, output.into(), String::new())
}

#[test]
fn scripts_run_in_order_in_one_scope() {
    let first = file("first.js", b"let order = ['first'];");
    let second = file("second.js", "\u{feff}order.push('s\u{e9}cond');".as_bytes());
    let arguments = [first, "-e", "order.push('code')", "-", second, "-e", "print(order)"];
    let mut child = hcjs(&arguments).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"order.push('input')").unwrap();
    assert_eq!(outcome(child.wait_with_output().unwrap()), success("first,code,input,s\u{e9}cond\n"));
}

#[test]
fn a_file_gives_the_same_however_it_was_saved() {
    let clean =
        "#!/usr/bin/env hcjs\nconst größe = `a\nb`, 名前 = 'c\\\nd';\nprint(größe.length, 名前);\nnull.x;\n";
    let name = "пример 例.js";
    let expected = run(&[file(name, clean.as_bytes())]);
    assert!(expected.1 == "3 cd\n" && expected.2.starts_with("пример 例.js:6:"), "{expected:?}");
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n")] {
        assert_eq!(run(&[file(name, saved.as_bytes())]), expected);
    }
    assert_eq!(run(&[file("empty.js", b"")]), success(""));
}

#[test]
fn warnings_go_to_standard_error() {
    assert_eq!(run(&["-e", "console.warn('w'); console.log(1)"]), (0, "1\n".into(), "w\n".into()));
}

#[test]
fn code_may_start_with_a_hyphen() {
    assert_eq!(run(&["-e", "-print(1)"]), success("1\n"));
}

#[test]
fn every_mode_gives_the_same_answer() {
    for option in ["--caches=on", "--caches=off", "--caches=verify", "--gc-stress"] {
        assert_eq!(run(&[option, "-e", "console.log({ x: [1] }.x)"]), success("[ 1 ]\n"));
    }
}

#[test]
fn version() {
    assert_eq!(run(&["--version"]), success(concat!("hcjs ", env!("CARGO_PKG_VERSION"), "\n")));
}

#[test]
fn with_no_script_piped_input_is_one() {
    assert_eq!(run(&[]), success(""));
    let mut child = hcjs(&["--jit=off"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"1 + 1\nconsole.log([2])").unwrap();
    assert_eq!(outcome(child.wait_with_output().unwrap()), success("[ 2 ]\n"));
}

#[test]
fn a_bad_option_lists_the_choices() {
    let (code, _, errors) = run(&["--caches=maybe", "-e", "1"]);
    assert_eq!(code, 2);
    assert!(errors.contains("on, off, verify"), "{errors}");
}

#[test]
fn an_uncaught_exception_is_reported_after_the_output() {
    let script =
        file("throws.js", b"print('before');\nfunction fail() {\n  throw new TypeError('no');\n}\nfail();");
    let report = "throws.js:3:3\n  throw new TypeError('no');\n  ^\nTypeError: no\n    \
                  at fail (throws.js:3:3)\n    at throws.js:5:1\n";
    let (mut reader, writer) = std::io::pipe().unwrap();
    let status =
        hcjs(&[script, "-e", "print('after')"]).stdout(writer.try_clone().unwrap()).stderr(writer).status();
    let mut both = String::new();
    reader.read_to_string(&mut both).unwrap();
    assert_eq!((status.unwrap().code(), both), (Some(1), format!("before\n{report}")));
}

#[test]
fn a_thrown_value_is_shown_by_its_kind() {
    for (value, shown) in [
        ("{ code: 7 }", "{ code: 7 }"),
        ("[[1], 2]", "[ [ 1 ], 2 ]"),
        ("new Map([[1, 2]])", "Map(1) { 1 => 2 }"),
        ("Object.create(null)", "[Object: null prototype] {}"),
        ("{ toString: () => 'Custom: text' }", "Custom: text"),
        ("'[object Object]'", "[object Object]"),
    ] {
        let (code, _, errors) = run(&["-e", &format!("throw {value}")]);
        assert!(code == 1 && errors.contains(&format!("\nUncaught {shown}\n")), "{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_line_feed_in_the_name_of_a_file_is_escaped() {
    for script in ["null.x", "var = 1", "Promise.reject(new Error())", "require('./two\\nlines.json')"] {
        file("two\nlines.json", b"{");
        let (_, _, errors) = run(&[file("two\nlines.js", script.as_bytes())]);
        assert!(errors.contains("two\\nlines.js:1:") && !errors.contains("two\n"), "{errors}");
    }
}

#[test]
fn a_script_with_a_syntax_error_does_not_start() {
    let (code, output, errors) = run(&["-e", "print(1); var = 2;"]);
    assert_eq!((code, output.as_str()), (1, ""));
    assert!(errors.starts_with("<eval>:1:15\n") && errors.contains("\nSyntaxError: "), "{errors}");
}

#[test]
fn an_unreadable_file_is_named_with_the_cause() {
    for (name, cause) in
        [("missing.js", "os error"), (".", "directory"), (file("latin1.js", b"'\xe9'"), "UTF-8")]
    {
        let (code, _, errors) = run(&[name]);
        assert_eq!(code, 1);
        assert!(
            errors.starts_with(&format!("hcjs: cannot read {name}: ")) && errors.contains(cause),
            "{errors}"
        );
    }
}

#[test]
fn runaway_recursion_is_an_error() {
    for script in ["(function f() { f(); })()", "(function f() { [1].forEach(f); })()"] {
        let (code, _, errors) = run(&["-e", script]);
        assert_eq!(code, 1);
        assert!(errors.contains("RangeError: Maximum call stack size exceeded"), "{errors}");
    }
}

#[test]
fn the_stack_bounds_recursion_through_built_ins() {
    let script = "try { (function f(n) { n && [n - 1].forEach(f) })(9000); print('fits') } catch (e) { print(e.name) }";
    assert_eq!(run(&["-e", script]), success("fits\n"));
    assert_eq!(run(&["--max-stack=1M", "-e", script]), success("RangeError\n"));
    for size in ["--max-stack=1K", "--max-stack=2G"] {
        let (code, _, errors) = run(&[size, "-e", "1"]);
        assert!(code == 2 && errors.contains("from 1M to 1G"), "{errors}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = hcjs(&["-e", "for (;;) try { print('again'); } catch (error) {}"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 6]).unwrap();
    assert_eq!(outcome(child.wait_with_output().unwrap()), success(""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_reported() {
    for (script, report) in [
        ("print(1)", "hcjs: cannot write the output: No space left"),
        ("for (;;) print(1)", "Error: Cannot write the output: No space left"),
    ] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let (code, _, errors) = outcome(hcjs(&["-e", script]).stdout(full).output().unwrap());
        assert_eq!(code, 1);
        assert!(errors.contains(report), "{errors}");
    }
}
