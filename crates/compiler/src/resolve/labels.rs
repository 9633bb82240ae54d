//! Checks that each `break` and `continue` has somewhere to go, inside its own function.

use oxc_ast::ast::{LabelIdentifier, LabeledStatement, Statement};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::resolver::Resolver;

/// The statements around the code at hand.
#[derive(Default)]
pub struct Targets<'a> {
    /// Innermost last.
    labels: Vec<Label<'a>>,
    loops: u32,
    switches: u32,
}

struct Label<'a> {
    name: &'a str,
    start: u32,
    body_start: u32,
    names_loop: bool,
}

impl<'a> Resolver<'a> {
    fn targets(&mut self) -> &mut Targets<'a> {
        &mut self.current().targets
    }

    pub fn in_loop(&mut self, statement: &Statement, body: impl FnOnce(&mut Self)) {
        let mut start = statement.span().start;
        for label in self.targets().labels.iter_mut().rev() {
            if label.body_start != start {
                break;
            }
            (label.names_loop, start) = (true, label.start);
        }
        self.targets().loops += 1;
        body(self);
        self.targets().loops -= 1;
    }

    pub fn in_switch(&mut self, body: impl FnOnce(&mut Self)) {
        self.targets().switches += 1;
        body(self);
        self.targets().switches -= 1;
    }

    pub fn labeled(&mut self, statement: &LabeledStatement<'a>) {
        let (name, start) = (statement.label.name.as_str(), statement.span.start);
        self.check_name(name, start);
        if self.targets().labels.iter().any(|label| label.name == name) {
            self.refuse(start, format_args!("Label `{name}` has already been declared"));
        }
        let body_start = statement.body.span().start;
        self.targets().labels.push(Label { name, start, body_start, names_loop: false });
        self.visit_statement(&statement.body);
        self.targets().labels.pop();
    }

    /// Checks the `break`, or else the `continue`, that begins at `start`.
    pub fn check_jump(&mut self, start: u32, label: Option<&LabelIdentifier>, breaks: bool) {
        let Targets { labels, loops, switches } = self.targets();
        let complaint = match label.map(|wanted| labels.iter().rfind(|label| wanted.name == label.name)) {
            None if *loops > 0 || (breaks && *switches > 0) => return,
            None if breaks => "Illegal break statement",
            None => "Illegal continue statement: no surrounding iteration statement",
            Some(None) => "Use of undefined label",
            Some(Some(label)) if breaks || label.names_loop => return,
            Some(Some(_)) => "Illegal continue statement: the label is not that of a loop",
        };
        self.refuse(label.map_or(start, |label| label.span.start), complaint);
    }
}
