//! How many inline slots an allocation site gives its objects.
//!
//! A site watches its first few objects, which get room to spare, and then takes the size of the largest, with
//! a margin if they differ. Afterwards it sees only those for which the allocator needed a new run, and keeps adjusting.

use hidden_class_heap::{Header, Object};
use hidden_class_shapes::ShapeId;
use rustc_hash::FxHashMap;

use crate::vm::Vm;

const SAMPLES: usize = 8;
pub(crate) const MAX_CAPACITY: usize = 64;
/// If the samples differ, one object in nine is larger than them all. So they get up to this many slots more.
const MAX_MARGIN: usize = 2;
/// The room to spare in an object that starts with some properties, and in one that starts with none.
const SPARE: [usize; 2] = [4, 12];

/// An allocation site.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SizedBy {
    Constructor(Object),
    /// For `Object.create`.
    Prototype(Object),
    /// The address of the instruction.
    Literal(usize),
}

/// The objects being watched. They are not roots, so every collection empties this.
#[derive(Default)]
pub(crate) struct Samples(FxHashMap<SizedBy, [Option<Object>; SAMPLES]>);

impl Samples {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Vm {
    /// An object for a site whose objects get about `expected` properties straight away. `header` is what
    /// the site has settled on, or `NONE`, and may be changed.
    pub(crate) fn new_sized(
        &mut self,
        site: SizedBy,
        header: &mut Header,
        shape: ShapeId,
        expected: usize,
    ) -> Object {
        let samples = self.samples.0.entry(site).or_default();
        if samples[0].is_some() {
            // A dictionary is a map, for which no size is right.
            let shared = samples.iter().flatten().filter(|object| !object.shape().is_dictionary());
            let sizes =
                shared.filter_map(|object| Some(self.heap.model.shapes().get(object.shape()).ok()?.len()));
            let (least, largest) =
                sizes.fold((usize::MAX, 0), |(least, most), size| (size.min(least), size.max(most)));
            let capacity = largest + largest.saturating_sub(least).div_ceil(2).min(MAX_MARGIN);
            *header = Header::plain(shape, capacity.max(expected).min(MAX_CAPACITY) as u8);
            *samples = Default::default();
        }
        let generous = (expected + SPARE[usize::from(expected == 0)]).min(MAX_CAPACITY) as u8;
        let object =
            self.heap.plain(shape, if *header == Header::NONE { generous } else { header.capacity() });
        samples.copy_within(1.., 0);
        samples[SAMPLES - 1] = Some(object);
        object
    }
}
