//! The part of a snapshot for a site that finds methods on many prototypes.

use hidden_class_heap::{Js, layout};
use hidden_class_ic::{Load, LoadSite};
use hidden_class_jit::{Inherited, Places};
use rustc_hash::FxHashSet;

use super::helpers::address;
use super::snapshot::Camera;
use super::version::Question;
use crate::interpreter::operand::Cache;

/// The most shapes for which a table is made, and the factors to try for it.
const MAX_SHAPES: usize = 128;
const TRIES: u64 = 32;

impl Camera<'_> {
    /// A table of the inherited data that the site has answers for.
    pub(super) fn places(&mut self, site: &Cache<LoadSite<Js>>) -> Option<Places> {
        let inherited = |(shape, answer)| match answer {
            Load::Inherited(holder, slot) => Some((shape, holder, slot)),
            _ => None,
        };
        let mut answers: Vec<_> =
            site.with(|site| site.answers()).into_iter().filter_map(inherited).collect();
        (1..=MAX_SHAPES).contains(&answers.len()).then_some(())?;
        answers.retain(|answer| self.assume(Question::Load(site.key(), answer.0)).is_some());
        let bits = (answers.len() * 4).next_power_of_two().ilog2().max(1);
        let candidates = (0..TRIES).map(|attempt| Places::attempt(bits, attempt));
        let spread =
            |places: &Places| FxHashSet::from_iter(answers.iter().map(|it| places.of(it.0.to_bits()))).len();
        let places = candidates.max_by_key(spread)?;
        let mut table = vec![Inherited::default(); 1 << bits].into_boxed_slice();
        for (shape, holder, slot) in answers {
            let holder = hidden_class_heap::Value::from(holder).to_bits() >> layout::TAG_BITS;
            table[places.of(shape.to_bits())] =
                Inherited { shape: shape.to_bits(), holder, slot: slot.0.into(), target: 0 };
        }
        let places = Places { address: address(table.as_mut_ptr()), ..places };
        self.grounds.places.push(table);
        Some(places)
    }
}
