//! Recognises the redeclarations that oxc reports although the language allows them.
//!
//! In `{ function f() {} } let f;` the `let` keeps Annex B from making `f` a `var`. oxc has hoisted the
//! function before it sees the `let`, and takes the two for a clash.

use oxc_ast::ast::{BlockStatement, IfStatement, Program, Statement, SwitchStatement};
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::Scoping;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolve::declared_function;

/// The offsets of the declarations that share their name only with functions in other blocks.
pub fn allowed(program: &Program, scoping: &Scoping) -> FxHashSet<u32> {
    let mut functions = BlockFunctions::default();
    functions.visit_program(program);
    let allowed = scoping.symbol_ids().filter_map(|symbol| {
        let names = scoping.symbol_redeclarations(symbol).iter().map(|declaration| declaration.span);
        let mut others = names.clone().filter(|name| !functions.blocks.contains_key(&name.start));
        let (Some(only), None) = (others.next(), others.next()) else { return None };
        let mut blocks = names.filter_map(|name| functions.blocks.get(&name.start)).peekable();
        (blocks.peek().is_some() && blocks.all(|block| !block.contains_inclusive(only))).then_some(only.start)
    });
    allowed.collect()
}

#[derive(Default)]
struct BlockFunctions {
    /// The block of each, by the offset of its name.
    blocks: FxHashMap<u32, Span>,
}

impl BlockFunctions {
    fn note(&mut self, statements: &[Statement], block: Span) {
        self.blocks
            .extend(statements.iter().filter_map(declared_function).map(|(_, id)| (id.span.start, block)));
    }
}

impl<'a> Visit<'a> for BlockFunctions {
    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.note(&block.body, block.span);
        walk::walk_block_statement(self, block);
    }

    fn visit_switch_statement(&mut self, switch: &SwitchStatement<'a>) {
        switch.cases.iter().for_each(|case| self.note(&case.consequent, switch.span));
        walk::walk_switch_statement(self, switch);
    }

    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        for branch in [Some(&statement.consequent), statement.alternate.as_ref()].into_iter().flatten() {
            self.note(std::slice::from_ref(branch), branch.span());
        }
        walk::walk_if_statement(self, statement);
    }
}
