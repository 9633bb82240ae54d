//! What the typed lines mean, and whether more are to come.

use hidden_class_vm::modules::{Error, Module};

/// What error reports call the typed code.
const NAME: &str = "<repl>";

pub enum Entry {
    Empty,
    Exit,
    Help,
    Run(Module),
    Shape(Module),
    /// With a report.
    Invalid(String),
}

impl Entry {
    /// `None` if the text is only the start of an entry.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches(|first: char| first.is_whitespace() || first == '\u{feff}');
        // `.5` is a number.
        let Some(command) = text.strip_prefix('.').filter(|rest| rest.starts_with(char::is_alphabetic))
        else {
            return if text.is_empty() { Some(Self::Empty) } else { compile(text, Self::Run) };
        };
        let (name, rest) =
            command.split_at(command.find(|c: char| !c.is_alphanumeric()).unwrap_or(command.len()));
        Some(match (name, rest.trim_start()) {
            ("exit", _) => Self::Exit,
            ("help", _) => Self::Help,
            ("shape", "") => Self::Invalid(".shape needs an expression, as in `.shape { x: 1 }`.".into()),
            ("shape", expression) => compile(expression, Self::Shape)?,
            _ => Self::Invalid(format!("There is no command .{name}. Type .help for help.")),
        })
    }
}

/// Takes `{ a: 1 }` for an object, and for a block only what is no object.
fn compile(text: &str, entry: fn(Module) -> Entry) -> Option<Entry> {
    let wrapped = text.starts_with('{').then(|| format!("({}\n)", text.trim_end().trim_end_matches(';')));
    let mut furthest: Option<(usize, Error)> = None;
    for (source, start) in wrapped.as_deref().map(|wrapped| (wrapped, 1)).into_iter().chain([(text, 0)]) {
        let error = match Module::script(NAME, source) {
            Ok(script) => return Some(entry(script)),
            Err(error) => error,
        };
        let Error::Syntax { error: cause, .. } = &error else {
            return Some(Entry::Invalid(crate::report::of(error)));
        };
        let position = (cause.position as usize).saturating_sub(start);
        let reach = if runs_on(text, position, &cause.message) { usize::MAX } else { position };
        if furthest.as_ref().is_none_or(|(other, _)| reach >= *other) {
            furthest = Some((reach, error));
        }
    }
    furthest
        .filter(|(reach, _)| *reach < usize::MAX)
        .map(|(_, error)| Entry::Invalid(crate::report::of(error)))
}

/// Whether a syntax error says only that the text ends too soon: between tokens, or in one that can span lines.
fn runs_on(text: &str, position: usize, message: &str) -> bool {
    let rest = text.get(position..).unwrap_or_default();
    let spans_lines = rest.starts_with(['`', '}']) || rest.starts_with("/*");
    let is_continued = rest.starts_with(['"', '\'']) && rest.lines().all(|line| line.ends_with('\\'));
    rest.trim().is_empty() || (message.starts_with("Unterminated") && (spans_lines || is_continued))
}

#[cfg(test)]
mod tests {
    use super::Entry;

    #[test]
    fn an_unfinished_entry_waits_for_more() {
        for text in [
            "function f() {",
            "[1, // one",
            "`a",
            "`a${",
            "`a${1}b",
            "/* note",
            "'a\\",
            "1 +",
            "try {}",
            "é.",
            "{ a: 1, b:",
            "{ a: 1, b: `c",
            "{ let a = 1;",
            "{",
            ".shape {",
            ".shape [1,\n2",
        ] {
            assert!(Entry::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn a_wrong_entry_is_refused_at_once() {
        for text in
            ["'a", "'a\\\nb", "/a", "1 + )", "}", "const a", "{ a: 1, b: super.c }", "{ ) ", ".shape", ".x"]
        {
            assert!(matches!(Entry::parse(text), Some(Entry::Invalid(_))), "{text}");
        }
    }

    #[test]
    fn a_whole_entry_runs() {
        for text in [".5", "{ a: 1, b: 2 } // two", "{ let a; }", "{} {}", "// note", "\u{feff}[1,\r\n2]"] {
            assert!(matches!(Entry::parse(text), Some(Entry::Run(_))), "{text}");
        }
    }
}
