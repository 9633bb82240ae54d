//! The parsers that the engine has of its own. JSON is checked against serde_json, and the others against
//! the functions that write what they read.

use std::borrow::Cow;

use hidden_class_vm::embed::{Context, Value};
use hidden_class_vm::{Engine, Options};
use serde_json::Value as Json;

use crate::{Dice, Driver};

/// Checks the texts of these bytes.
pub fn check(bytes: &[u8]) {
    Step::check(bytes);
}

/// What reads the text.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Parser {
    Json,
    Date,
    Number,
    Uri,
    RegExp,
}

/// A text to parse.
#[derive(Clone)]
pub struct Step(pub Parser, pub Cow<'static, str>);

impl std::fmt::Debug for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Step({:?}, {:?}.into())", self.0, self.1)
    }
}

impl Parser {
    const ALL: [Self; 7] =
        [Self::Json, Self::Json, Self::Json, Self::Date, Self::Number, Self::Uri, Self::RegExp];

    /// Pieces of its syntax, between bars.
    fn pieces(self) -> &'static str {
        match self {
            Self::Json => {
                r#"[|]|{|}|,|:|"|"a":|"b":|"1":|{"a":1,"b":[]}|"__proto__":|1|-0|1.5e3|true|null| |\n|\u00e9|\ud83d|\ude00|é|😀"#
            }
            Self::Date => {
                "2020|-01|-31|T10:20|:30|.5|Z|+02:00|Jan |Feb 29 |GMT|-0130| |,|(|)|/|PM|+275760|-000000"
            }
            Self::Number => "0|1|9|.|e|e-|+|-|0x|0b|Infinity| |308|324|000000000000",
            Self::Uri => "%|%20|%2F|%C3|%A9|%ED%A0%80|%F0%9F%98%80|%u00e9|a|/|é|😀",
            Self::RegExp => {
                r"a|b|é|😀|.|(|)|(?:|(?=|(?<!|(?<n>|\k<n>|\1|[|[^|]|-|*|+|?|{2}|{1,3}|^|$|\b|\w|\p{L}|\u{61}|\cA"
            }
        }
    }

    /// A function of the text. For JSON it gives what it read, as text; for the rest, `undefined` if all is well.
    fn script(self) -> &'static str {
        match self {
            Self::Json => "text => {
                try { var read = JSON.parse(text); } catch (e) { if (e instanceof SyntaxError) return; throw e; }
                const [again, revived] = [read, JSON.parse(text, (key, value) => value)].map(v => JSON.stringify(v));
                if (again !== revived) throw 'a reviver makes a difference';
                return again;
            }",
            Self::Date => "text => {
                const date = new Date(text);
                if (!isNaN(date) && Date.parse(date.toISOString()) !== +date) return date.toISOString();
            }",
            Self::Number => "text => {
                for (const n of [Number(text), parseFloat(text), parseInt(text), parseInt(text, 36)]) {
                    if (n === n && (Number(String(n)) !== n || parseFloat(n.toExponential()) !== n)) return String(n);
                }
            }",
            Self::Uri => "text => {
                try { decodeURI(text); decodeURIComponent(text); } catch (e) { if (!(e instanceof URIError)) throw e; }
                if (decodeURIComponent(encodeURIComponent(text)) !== text) return encodeURIComponent(text);
            }",
            // The subjects are short, since a match may take time exponential in their length.
            Self::RegExp => "text => {
                for (const flags of ['', 'iu']) {
                    try { var pattern = new RegExp(text, flags); } catch (e) { if (e instanceof SyntaxError) continue; throw e; }
                    for (const subject of ['aab', 'é😀b']) {
                        const [found, again] = [pattern, new RegExp(pattern.source, flags)].map(p => p.exec(subject));
                        if (JSON.stringify(found) !== JSON.stringify(again)) return pattern.source;
                        if (found && !subject.startsWith(found[0], found.index)) return found[0];
                    }
                }
            }",
        }
    }
}

/// As JavaScript compares them: all numbers are doubles.
fn same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
        }
        _ => a == b,
    }
}

fn check_json(text: &str, ours: Option<String>) {
    match (serde_json::from_str::<Json>(text), ours) {
        (Ok(expected), ours) => {
            assert!(same(&serde_json::from_str(&ours.expect("it is JSON")).unwrap(), &expected))
        }
        // JavaScript also takes lone surrogates, numbers that overflow, and deeper nesting.
        (Err(error), Some(_)) => {
            let allowed = ["surrogate", "hex escape", "out of range", "recursion"];
            assert!(allowed.iter().any(|cause| error.to_string().contains(cause)), "{error}");
        }
        (Err(_), None) => {}
    }
}

fn parse(cx: &mut Context<'_>, Step(parser, text): &Step) {
    let function: Value = cx.eval("parse.js", parser.script()).unwrap();
    let result: Option<String> = cx.call(&function, (), (&**text,)).unwrap();
    match parser {
        Parser::Json => check_json(text, result),
        _ => assert_eq!(result, None),
    }
}

impl Driver for Step {
    const MAX_STEPS: usize = 8;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let parser = dice.pick(&Parser::ALL);
        let (pieces, mut text) = (Vec::from_iter(parser.pieces().split('|')), String::new());
        for _ in 0..=dice.below(if let Parser::RegExp = parser { 12 } else { 32 }) {
            // ASCII stands for itself, so that libFuzzer can copy what a parser compares it with.
            match dice.byte() {
                ascii @ ..128 => text.push(ascii.into()),
                choice => text += pieces[usize::from(choice - 128) % pieces.len()],
            }
        }
        Self(parser, text.into())
    }

    fn run(_: u8, steps: &[Self]) {
        let mut engine = Engine::new(Options::default(), std::io::sink());
        steps.iter().for_each(|step| parse(&mut engine.context(), step));
    }
}
