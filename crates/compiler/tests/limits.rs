//! Very deep and very large sources either compile or are refused. They never overflow the stack.

use hidden_class_bytecode::Script;
use hidden_class_compiler::compile;

fn verified(source: &str) -> Script {
    let script = compile(source).unwrap();
    script.verify().unwrap();
    script
}

fn refusal(source: &str) -> String {
    compile(source).map(drop).unwrap_err().message
}

fn nest((open, close): (&str, &str), depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn deep_nesting_is_refused() {
    for form in [
        ("[", "]"),
        ("{", "}"),
        ("f(", ")"),
        ("({a:", "})"),
        ("(a=", ")"),
        ("!", ""),
        ("a=", ""),
        ("new ", ""),
        ("a=>", ""),
        ("`${", "}`"),
        ("[...", "]"),
        ("with(a)", ""),
        ("for(a of a)", ""),
        ("class A{static{", "}}"),
        ("for(;;)", ""),
        ("if(a)", ""),
        ("try{", "}finally{}"),
        ("function f(){", "}"),
        ("class A{m(){", "}}"),
        ("({m(){", "}})"),
        ("do ", ";while(a)"),
    ] {
        verified(&nest(form, 500));
        assert_eq!(refusal(&nest(form, 20_000)), "the code is nested too deeply", "{form:?}");
    }
    verified(&nest(("[", "]"), 1_990));
    assert!(compile(&nest(("a:", ""), 200_000)).is_err());
    assert!(compile(&format!("var {} = b", nest(("[", "]"), 50_000))).is_err());
    assert!(compile(&"(".repeat(50_000)).is_err());
}

#[test]
fn parentheses_in_strings_and_comments_do_not_nest() {
    let text = "(a,".repeat(3_000);
    verified(&format!("'\\'{text}'; \"{text}\"; `\n{text}`; /* {text} */ // {text}"));
}

#[test]
fn long_chains_compile_in_a_small_frame() {
    for form in [
        ("", "+a"),
        ("", "||a"),
        ("", ".b()"),
        ("", "?.b"),
        ("", "()"),
        ("", "[0]()"),
        ("", "`x`"),
        ("", ".b`${c}`"),
        ("if(a)b;else ", ""),
        ("a?b:", ""),
    ] {
        assert!(verified(&nest(form, 20_000)).functions[0].registers < 20, "{form:?}");
    }
    assert_eq!(refusal(&nest(("", ".b"), 100_001)), "the chain is too long");
}

#[test]
fn long_literals_compile_in_a_small_frame() {
    let array = format!("[{}]", "a,".repeat(70_000));
    let object = format!("({{{}}})", numbered(70_000, |n| format!("k{n}:a,")));
    let (spread, template) =
        (format!("[{}]", "...a,b,".repeat(9_000)), format!("`{}`", "${a}b".repeat(70_000)));
    for source in [array, object, spread, template] {
        assert!(verified(&source).functions[0].registers < 80);
    }
}

#[test]
fn operands_that_would_not_fit_are_refused() {
    let variables = numbered(66_000, |n| format!("var v{n}=0;"));
    let uses = numbered(66_000, |n| format!("v{n};"));
    assert_eq!(refusal(&format!("function f(){{{variables}}}")), "the function needs too many registers");
    assert_eq!(
        refusal(&format!("function f(){{{variables} function g(){{{uses}}}}}")),
        "a scope has too many captured variables"
    );
    assert_eq!(refusal(&format!("f({})", "0,".repeat(66_000))), "the call has too many arguments");
    let parameters = numbered(66_000, |n| format!("p{n},"));
    assert_eq!(
        refusal(&format!("'use strict'; function f({parameters}){{}}")),
        "the function needs too many registers"
    );
}

#[test]
fn variables_past_those_that_are_followed_start_undefined() {
    let script = verified(&format!("function f(){{{}}}", numbered(200, |n| format!("var v{n}; g(v{n});"))));
    let cleared =
        script.functions[1].body.code.iter().take_while(|it| format!("{it:?}").contains("Undefined"));
    assert_eq!(cleared.count(), 200);
}
