//! Syntax errors, unsupported syntax, encodings and positions.

use hidden_class_bytecode::{ErrorType, Instruction, Script};
use hidden_class_compiler::compile;

fn verified(source: &str) -> Script {
    let script = compile(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    script.verify().unwrap();
    script
}

/// The source from the position of the first top-level instruction named `instruction`.
fn reported_at<'s>(source: &'s str, instruction: &str) -> &'s str {
    let code = &verified(source).functions[0].body;
    let at = code.code.iter().position(|it| format!("{it:?}").starts_with(&format!("{instruction} ")));
    &source[code.positions[at.unwrap()] as usize..]
}

#[test]
fn syntax_errors_point_at_the_offender() {
    for (source, rest) in [
        ("var a = ;", ";"),
        ("let a; let a = 1;", "a = 1;"),
        ("a; break;", "break;"),
        ("a = /a**/", "*/"),
        ("a; return;", "return;"),
        ("while (a) continue b;", "b;"),
        ("'use strict'; with (a);", "with (a);"),
        ("{ function f() {} let f = 1; }", "f = 1; }"),
    ] {
        assert_eq!(&source[compile(source).unwrap_err().position as usize..], rest);
    }
}

/// Each line of the file has `ok` or the start of a message, then ` | ` and a script.
#[test]
fn early_errors_are_found_and_no_others() {
    for line in include_str!("early-errors.txt").lines().filter(|line| !line.is_empty()) {
        let (expected, source) = line.split_once(" | ").unwrap();
        let found = compile(source).map_or_else(|error| error.message, |_| "ok".into());
        assert!(found.starts_with(expected), "{source}: {found}");
    }
}

#[test]
fn the_outline_has_what_is_required_and_the_classes_in_order() {
    let source = "class A extends require('./b') { static #c = class B {}; [d]() { class C {} } }";
    let outline = hidden_class_compiler::compile_module(source).unwrap().outline;
    assert_eq!(outline.requires, ["./b"]);
    let starts: Vec<_> =
        outline.classes.iter().map(|class| &source[class.position as usize..][..7]).collect();
    assert_eq!(starts, ["class A", "class B", "class C"]);
    assert_eq!(Vec::from_iter(outline.classes[0].members.iter().map(|it| &it.name)), ["#c", "[d]"]);
}

#[test]
fn unsupported_syntax_throws_when_reached() {
    for (source, feature) in [
        ("1n", "BigInt is"),
        ("import('a')", "modules are"),
        ("async function* g() {}", "async iteration is"),
        ("async function f() { for await (a of b); }", "async iteration is"),
        ("class A { accessor x }", "decorators are"),
    ] {
        let script = verified(source);
        let thrown = script.functions.iter().flat_map(|it| &it.body.code).find_map(|it| match it {
            Instruction::ThrowError { error: ErrorType::Syntax, message } => Some(message),
            _ => None,
        });
        let message = String::from_utf16_lossy(&script.strings[thrown.expect(source).0 as usize]);
        assert_eq!(message, format!("{feature} not supported"));
    }
    assert!(!verified("if (false) 1n").to_string().contains("ThrowError"));
}

#[test]
fn errors_are_reported_where_v8_reports_them() {
    assert_eq!(reported_at("a. b", "GetField"), "b");
    assert_eq!(reported_at("a [b]", "GetKeyed"), "[b]");
    assert_eq!(reported_at("a.b(c.d)", "Call"), "b(c.d)");
    assert_eq!(reported_at("x = f(c.d)", "CallFunction"), "f(c.d)");
    assert_eq!(reported_at("new F(c.d)", "Construct"), "F(c.d)");
    assert_eq!(reported_at("a; throw b.c", "Throw"), "throw b.c");
    assert_eq!(reported_at("(a) * b", "Mul"), "* b");
}

#[test]
fn positions_count_every_byte_of_the_source() {
    for start in ["\u{feff}", "#!/bin/hcjs\n", "\u{feff}#!/bin/hcjs\r\n", "'é';\r\n\r\n"] {
        assert_eq!(reported_at(&format!("{start}f()"), "CallFunction"), "f()");
    }
}

#[test]
fn functions_know_their_source_text() {
    let source = "(function f() {}); class A { static m() {} get x() {} }";
    let script = verified(source);
    let texts: Vec<_> =
        script.functions.iter().map(|it| &source[it.span.start as usize..it.span.end as usize]).collect();
    assert_eq!(texts, [source, "function f() {}", &source[19..], "m() {}", "get x() {}"]);
}

#[test]
fn lone_surrogates_survive() {
    let script = verified(r"f('\ud800a\ufffd\udc00', '\ufffdd800', '\ud83d\ude00')");
    for text in [&[0xd800, 0x61, 0xfffd, 0xdc00][..], &[0xfffd, 0x64, 0x38, 0x30, 0x30], &[0xd83d, 0xde00]] {
        assert!(script.strings.iter().any(|it| **it == *text), "{text:x?}");
    }
}
