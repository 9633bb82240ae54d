//! The scripts that positions are in. A position is a script's number and a byte offset.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use hidden_class_ic::explain::Position;

use crate::Location;
use crate::source::Source;
use crate::unit::Unit;

/// The most bytes of scripts to keep, since `eval` can make any number. Later ones have no positions.
const MAX_BYTES: usize = 128 << 20;
/// What a script counts as, besides its text.
const SCRIPT_BYTES: usize = 1 << 10;

/// The scripts that have run, each once.
#[derive(Clone, Default)]
pub struct Sources {
    sources: Vec<Rc<Source>>,
    numbers: HashMap<(Arc<str>, Arc<str>), u32>,
    bytes: usize,
}

impl Sources {
    /// The name and text of each, in the order in which they started.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources.iter().map(|source| (&*source.name, &*source.text))
    }

    /// Which of them a position is in.
    pub fn number(&self, position: Position) -> usize {
        (position.0 >> 32) as usize
    }

    /// The line and column of a position, with the text around it.
    pub fn locate(&self, position: Position) -> Option<Location> {
        Some(self.sources.get(self.number(position))?.location(position.0 as u32))
    }

    pub(super) fn place(&self, position: Position) -> String {
        let source = &self.sources[self.number(position)];
        let (line, column) = source.line_and_column(position.0 as u32);
        format!("{}:{line}:{column}", source.name)
    }

    pub(crate) fn position(&mut self, unit: &Unit, offset: u32) -> Option<Position> {
        let number = (*unit.number.get_or_init(|| self.enter(&unit.source)))?;
        Some(Position(u64::from(number) << 32 | u64::from(offset)))
    }

    fn enter(&mut self, source: &Source) -> Option<u32> {
        let script = (source.name.clone(), source.text.clone());
        if let Some(&number) = self.numbers.get(&script) {
            return Some(number);
        }
        self.bytes =
            Some(self.bytes + source.text.len() + SCRIPT_BYTES).filter(|&bytes| bytes <= MAX_BYTES)?;
        let number = self.sources.len() as u32;
        self.sources.push(Rc::new(Source::new(script.0.clone(), script.1.clone())));
        self.numbers.insert(script, number);
        Some(number)
    }
}
