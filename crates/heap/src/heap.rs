//! The heap: cells, interned keys and shapes, which are collected together.

use hidden_class_ic::{Host, Model, Options};

use crate::atoms::Atoms;
use crate::memory::{Marking, Pace, Space};
use crate::value_classes::ValueClasses;
use crate::{Attributes, Class, Key, Object, Slots, Value};

/// The engine as a host of the library.
pub struct Js;

impl Host for Js {
    type Key = Key;
    type Attributes = Attributes;
    type Class = Class;
    type Object = Object;

    #[inline]
    fn intercepts(class: &Class) -> bool {
        class.kind.is_proxy()
    }
}

/// Everything that one VM has allocated.
pub struct Heap {
    pub(crate) space: Space,
    /// The shapes and caches. Keys and prototypes that it holds must be old: see [`Heap::tenure`].
    pub model: Model<Js>,
    pub(crate) atoms: Atoms,
    pub(crate) value_classes: ValueClasses,
    pub(crate) pace: Pace,
    pub(crate) marking: Marking,
}

impl Heap {
    pub(crate) fn with_options(options: Options, stress: bool) -> Self {
        let model = Model::with_options(options);
        Self {
            space: Space::new(stress),
            model,
            atoms: Atoms::default(),
            value_classes: ValueClasses::default(),
            pace: Pace::new(stress),
            marking: Marking::default(),
        }
    }

    /// Runs one of the model's operations on an object.
    #[inline]
    pub fn edit<R>(&mut self, object: Object, change: impl FnOnce(&mut Model<Js>, &mut Slots<'_>) -> R) -> R {
        change(&mut self.model, &mut Slots::new(object, &mut self.space))
    }

    /// Makes a cell old, so that it survives until a major collection even where a minor one does not
    /// look: in shapes, caches and [`Boxed`](crate::Boxed) values.
    pub fn tenure(&mut self, value: Value) {
        if let Some(cell) = value.cell() {
            self.space.tenure(cell);
        }
    }

    /// The bytes of all the cells that have ever been allocated.
    pub fn allocated_bytes(&self) -> u64 {
        self.space.allocated_bytes()
    }

    /// The bytes of cells that survived the last collection or were allocated since.
    #[inline]
    pub fn cell_bytes(&self) -> usize {
        self.space.old_bytes + self.space.young_bytes
    }

    /// The same, and the bytes of shapes and of what boxed values own.
    pub fn memory_usage(&self) -> usize {
        self.cell_bytes() + self.pace.outside_bytes + self.model.memory_usage()
    }
}
