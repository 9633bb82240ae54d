//! Both object models give the same, expected output, and the same errors.

use crate::{HashMaps, HiddenClasses, SAMPLE, execute};

const TOUR: &str = include_str!("programs/tour.toy");

/// What the program prints, followed by its error if it has one.
fn outcome(source: &str) -> String {
    let [before, after] = [execute::<HashMaps>, execute::<HiddenClasses>].map(|execute| {
        let mut output = Vec::new();
        let error = execute(source, &mut output).err().map(|error| error.to_string());
        String::from_utf8(output).unwrap() + &error.unwrap_or_default()
    });
    assert_eq!(before, after, "{source}");
    after
}

#[test]
fn the_tour_prints_what_its_comments_say() {
    let prints = TOUR.lines().filter(|line| line.starts_with("print"));
    let expected: Vec<_> = prints.map(|line| line.split_once("# ").unwrap().1).collect();
    assert_eq!(outcome(TOUR).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_sample_runs() {
    let short = SAMPLE.replace("ticks = 10000", "ticks = 50");
    assert_eq!(outcome(&short), "bounces 266\nmeals 604\n");
}

#[test]
fn a_slow_site_is_explained_as_the_tutorial_shows() {
    let source = include_str!("programs/order.toy");
    let mut output = Vec::new();
    assert!(crate::explain::explain(source, &mut output).is_ok());
    let output = String::from_utf8(output).unwrap();
    assert!(output.contains("`size` is added after `colour` at line 5, and before it at line 7"), "{output}");
    assert!(output.lines().eq(include_str!("programs/order.out").lines()), "{output}");
}

#[test]
fn a_long_list_is_freed_without_recursion() {
    let source = "class Link(next) end let list = nil let n = 0
        while n < 100000 do list = Link(list) n = n + 1 end list = nil print(n)";
    assert_eq!(outcome(source), "100000\n");
}

#[test]
fn mistakes_are_explained() {
    for (source, message) in [
        ("print(x)", "there is no variable `x`"),
        ("print(1 2)", "expected `,` or `)`, found `2`"),
        ("print(\"a)", "a text has no closing quote"),
        ("let é = 1 €", "unexpected character '€'"),
        ("let end = 1", "expected a name, found `end`"),
        ("if 1 do", "expected `end`, but the program ends"),
        ("99999999999999999999", "expected a value, found `99999999999999999999`"),
        ("1 + 1 = 2", "only a variable or a field can be assigned to"),
        ("class A() end", "a class needs a new name with a capital letter, not `A`"),
        ("class B() < B end", "the superclass `B` must be declared first"),
        ("B()", "there is no class `B`"),
        ("A(1, 2)", "wrong number of arguments: `A` takes 1, not 2"),
        ("A(1).again(1)", "wrong number of arguments: `again` takes 0, not 1"),
        ("A(1).y", "<object> has no `y`"),
        ("A(1).x()", "`x` is 1, not a method"),
        ("nil.x = 1", "nil has no `x`"),
        ("1 + nil", "expected two integers, found 1 and nil"),
        ("1 % 0", "division by zero"),
        ("9223372036854775807 + 1", "integer overflow"),
        ("A(1).again()", "calls nest too deeply"),
    ] {
        let source = format!("\nclass A(x) def again() self.again() end end {source}");
        assert_eq!(outcome(&source), format!("line 2: {message}"));
    }
}

#[test]
fn programs_past_a_limit_are_refused() {
    for part in ["(", "-", "A(", "if 1 do ", "nil.m("] {
        assert_eq!(outcome(&part.repeat(10_000)), "line 1: the program nests too deeply");
    }
    assert_eq!(outcome(&"let x = 1 ".repeat(300)), "line 1: there are too many variables and arguments here");
    let subclasses: String = (0..200).map(|n| format!("class C{}() < C{n} end ", n + 1)).collect();
    let refusal = "line 1: the class has too many superclasses or fields";
    assert_eq!(outcome(&format!("class C0() end {subclasses}")), refusal);
}

#[test]
fn a_program_cut_short_anywhere_runs_or_is_refused() {
    let complete = outcome(TOUR);
    for (end, _) in TOUR.char_indices() {
        let cut = outcome(&TOUR[..end]);
        assert!(complete.starts_with(&cut) || cut.contains("line "), "{cut}");
    }
}
