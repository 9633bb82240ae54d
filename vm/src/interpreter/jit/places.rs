//! The part of a snapshot for a site of many shapes whose answers are not all own slots.

use hidden_class_heap::{Js, Object, Value, layout};
use hidden_class_ic::{Define, DefineSite, Load, LoadSite, Operation, Site, Store, StoreSite};
use hidden_class_jit::{Place, Places, Types};
use hidden_class_shapes::{ShapeId, Slot};

use super::helpers::address;
use super::profile::Note;
use super::snapshot::Camera;
use super::version::{Assumed, Question};
use crate::interpreter::operand::Cache;

/// The most shapes for which a table is made, and the factors to try for it.
const MAX_SHAPES: usize = 1024;
const TRIES: u64 = 32;

/// The holder of whatever is absent: the header of an object with room for one slot, and that slot.
static NOWHERE: [u64; 2] = [1, Value::UNDEFINED.to_bits()];

impl<Op: Operation<Js>> Cache<Site<Js, Op>> {
    /// The shapes that it has answers for.
    pub(super) fn shapes(&self) -> Vec<ShapeId> {
        self.with(|site| site.answers()).into_iter().map(|answer| answer.0).collect()
    }
}

fn place(shape: ShapeId, with: u64, slot: Slot) -> Place {
    Place { shape: shape.to_bits(), with, slot: slot.0.into(), target: 0 }
}

impl Camera<'_> {
    /// A table of the data that the site has answers for, and if they are wanted, the getters.
    pub(super) fn load_places(
        &mut self,
        site: &Cache<LoadSite<Js>>,
        note: &Note,
        getters: bool,
    ) -> Option<Places> {
        self.places(site.shapes(), note, |this, shape| {
            let Assumed::Load(answer, _) = this.assume(Question::Load(site.key(), shape))? else {
                return None;
            };
            let cell = |holder: Object| Value::from(holder).to_bits() >> layout::TAG_BITS;
            match answer {
                Load::Own(slot) => Some(place(shape, 0, slot)),
                Load::Inherited(holder, slot) => Some(place(shape, cell(holder), slot)),
                Load::Absent => Some(place(shape, address(&NOWHERE), Slot(0))),
                Load::Accessor(holder, slot) => {
                    let getter = Place {
                        shape: shape.to_bits() | Place::GETTER,
                        ..place(shape, holder.map_or(0, cell), slot)
                    };
                    (getters && this.has_accessor(holder.map_or(shape, Object::shape), site.key()))
                        .then_some(getter)
                }
            }
        })
    }

    /// The same for the slots that it writes or adds.
    pub(super) fn store_places(&mut self, site: &Cache<StoreSite<Js>>, note: &Note) -> Option<Places> {
        self.places(site.shapes(), note, |this, shape| {
            match this.assume(Question::Store(site.key(), shape))? {
                Assumed::Store(Store::Own(slot), _) => Some(place(shape, 0, slot)),
                Assumed::Store(Store::Add(slot, next), _) => Some(this.addition(shape, slot, next)),
                _ => None,
            }
        })
    }

    /// The same for the slots that a definition adds, and for those that it `uses`.
    pub(super) fn define_places(
        &mut self,
        site: &Cache<DefineSite<Js>>,
        note: &Note,
        uses: bool,
    ) -> Option<Places> {
        self.places(site.shapes(), note, |this, shape| match site.with(|site| site.get(shape))? {
            Define::Own(slot) if uses && !shape.is_dictionary() => Some(place(shape, 0, slot)),
            Define::Add(slot, next) => Some(this.addition(shape, slot, next)),
            _ => None,
        })
    }

    fn addition(&mut self, shape: ShapeId, slot: Slot, next: ShapeId) -> Place {
        self.grounds.shapes.push(next);
        place(shape, shape.to_bits() ^ next.to_bits(), slot)
    }

    /// The same for the prototypes that `super` has looked in. Each is kept alive by its shape.
    pub(super) fn parents(&mut self, note: &Note) -> Option<Places> {
        let objects = note.objects.as_deref().filter(|_| note.operands[0] == Types::OBJECT)?;
        let shapes = objects.layouts.iter().map(|(seen, _)| ShapeId::from_bits(seen.bits)).collect();
        self.places(shapes, note, |this, shape| match this.assume(Question::Prototype(shape))? {
            Assumed::Prototype(parent) => Some(place(shape, Value::from(parent?).to_bits(), Slot(0))),
            _ => None,
        })
    }

    fn places(
        &mut self,
        shapes: Vec<ShapeId>,
        note: &Note,
        mut describe: impl FnMut(&mut Self, ShapeId) -> Option<Place>,
    ) -> Option<Places> {
        ((1..=MAX_SHAPES).contains(&shapes.len()) && !note.unsettled && self.can_afford()).then_some(())?;
        let entries: Vec<_> = shapes.into_iter().filter_map(|shape| describe(self, shape)).collect();
        self.expected.extend(entries.iter().map(|entry| ShapeId::from_bits(entry.shape)));
        let getters = entries.iter().any(|entry| entry.shape & Place::GETTER != 0);
        let bits = (entries.len() * 4).next_power_of_two().ilog2().max(1);
        let spread = |places: &Places| {
            let mut taken = vec![false; 1 << bits];
            entries
                .iter()
                .filter(|entry| !std::mem::replace(&mut taken[places.of(entry.shape)], true))
                .count()
        };
        let places = (0..TRIES).map(|attempt| Places::attempt(bits, attempt)).max_by_key(spread)?;
        let mut table = vec![Place::default(); 1 << bits].into_boxed_slice();
        entries.into_iter().for_each(|entry| table[places.of(entry.shape)] = entry);
        let places = Places { address: address(table.as_mut_ptr()), getters, ..places };
        self.grounds.places.push(table);
        Some(places)
    }
}
