//! Each limit, from both sides, under a cap on memory and time. None may end in a signal or a panic.

#![cfg(unix)]

use std::io::Write;
use std::process::{Command, Stdio};

/// Seconds of processor time, and KiB of address space, most of which is reserved for stacks.
const CAPS: &str = "ulimit -t 120 -v 6000000";

/// The exit code, if there is one, and the output and errors.
fn run(options: &[&str], script: &str) -> (Option<i32>, String) {
    let mut command = Command::new("bash");
    command.args(["-c", &format!("{CAPS} && exec \"$@\" - 2>&1"), "bash", env!("CARGO_BIN_EXE_hcjs")]);
    let mut child = command.args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stdout).into())
}

#[track_caller]
fn prints(script: &str, expected: &str) {
    assert_eq!(run(&[], script), (Some(0), format!("{expected}\n")), "{script:.80}");
}

#[track_caller]
fn fails(options: &[&str], script: &str, expected: &str) {
    let (code, output) = run(options, script);
    assert!(code == Some(1) && output.contains(expected), "{script:.80}: {code:?} {output:.300}");
}

#[test]
fn source_nests_500_deep_but_not_without_end() {
    for (open, close) in [
        ("(0, ", ")"),
        ("[", "]"),
        ("({a:", "})"),
        ("{", "}"),
        ("if (1) ", ""),
        ("for (;0;) ", ""),
        ("x => ", ""),
        ("!", ""),
        ("`${", "}`"),
    ] {
        let nested = |depth: usize| format!("{}1{}; print('done')", open.repeat(depth), close.repeat(depth));
        prints(&nested(500), "done");
        fails(&[], &nested(20_000), "SyntaxError");
    }
}

#[test]
fn a_sum_may_have_20_000_terms() {
    let sum = |terms: usize| format!("var x = 1; print(0{})", " + x".repeat(terms));
    prints(&sum(20_000), "20000");
    fails(&[], &sum(100_001), "SyntaxError");
}

#[test]
fn data_may_nest_500_deep() {
    let build = "var data = 1; for (var i = 0; i < 500; i++) data = i % 2 ? [data] : { data };";
    prints(
        &format!("{build} print(JSON.stringify(JSON.parse(JSON.stringify(data), (k, v) => v)).length)"),
        "2751",
    );
}

#[test]
fn calls_go_10_000_deep_by_every_way_but_not_without_end() {
    for way in [
        "down()",
        "new down()",
        "({ get x() { down() } }).x",
        "({ set x(v) { down() } }).x = 1",
        "[1].forEach(down)",
        "[2, 1].sort(down)",
        "'a'.replace(/a/g, down)",
        "'' + { toString() { down(); return '' } }",
        "new Proxy({}, { get: down }).x",
        "new Proxy(down, {})()",
        "down.bind()()",
        "JSON.stringify({ toJSON: down })",
        "JSON.parse('1', down)",
        "[...(function* () { down() })()]",
        "eval('down()')",
    ] {
        let script = |depth| {
            format!("var left = {depth}; function down() {{ if (left-- > 0) {way} }} down(); print(left)")
        };
        prints(&script("10000"), "-1");
        fails(&[], &script("Infinity"), "RangeError: Maximum call stack size exceeded");
    }
}

#[test]
fn strings_arrays_and_argument_lists_have_a_greatest_length() {
    prints(
        "for (var s = 'x', i = 0; i < 29; i++) s += s; print(s.length, Array(2 ** 32 - 1).length)",
        "536870912 4294967295",
    );
    prints("print(Math.max(...Array(500000).fill(1)))", "1");
    for script in
        ["'x'.repeat(2 ** 30)", "Array(2 ** 32)", "[].length = 2 ** 32", "Math.max(...Array(500001))"]
    {
        fails(&[], script, "RangeError");
    }
    fails(&[], &format!("print({})", "1,".repeat(70_000)), "SyntaxError");
    fails(&[], "new RegExp('('.repeat(251))", "Nested too deeply");
}

#[test]
fn a_full_heap_ends_the_script() {
    for script in [
        "for (var list; ; ) list = { list }",
        "for (var all = []; ; ) all.push(1)",
        "for (var map = {}, i = 0; ; i++) map['k' + i] = i",
        "for (var set = new Set(), i = 0; ; i++) set.add(i)",
        "Array.from({ length: 1e9 })",
        "Array(1e9).fill(0)",
        "'x'.repeat(1e9)",
        "JSON.parse('[' + '{},'.repeat(3e6) + '1]')",
        "Object.keys('x'.repeat(1e7))",
        "Reflect.ownKeys(Object('x'.repeat(1e7)))",
        "JSON.parse('['.repeat(1e7))",
        "'ab'.repeat(4e6).match(/a/g)",
        "'ab'.repeat(4e6).split(/a/)",
        "for (;;) Promise.resolve().then()",
        "for (var all = []; ; ) all.push(Function('return ' + '1 + '.repeat(1000) + all.length))",
    ] {
        fails(
            &["--max-heap=16M"],
            &format!("try {{ {script} }} catch {{}}"),
            "the heap limit is 16777216 bytes",
        );
    }
    assert_eq!(
        run(&["--max-heap=16M"], "for (var i = 0; i < 1e6; i++) [i, i, i, i]"),
        (Some(0), String::new())
    );
    assert_eq!(run(&["--max-heap=lots"], "").0, Some(2));
}

#[test]
fn garbage_is_collected_whatever_makes_it() {
    for body in [
        "for (var i = 0; i < 4e5; i++) list.slice(1)",
        "for (var i = 0; i < 2e6; i++) 'αβγ'[i % 3]",
        "for (var i = 0; i < 8e5; i++) list['k' + i]",
        "new Array(4e5).fill(0).forEach(() => list.slice(1))",
    ] {
        let script = format!("var list = [1, 2, 3, 4, 5, 6, 7, 8]; {body}; print('done')");
        assert_eq!(run(&["--max-heap=16M"], &script), (Some(0), "done\n".into()), "{body}");
    }
}
