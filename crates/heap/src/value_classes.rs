//! The value classes of a heap, by number.
//!
//! The table is weak. A class lives while its constructor does, and the collector marks that for each
//! instance that it meets. Constructors are old from the start, so an instance in the value word needs no
//! write barrier, and only a major collection looks here. One that is done in slices cannot tell where such
//! instances have gone meanwhile, and keeps every class.

use hidden_class_meta::Class;
use hidden_class_shapes::ShapeId;

use crate::{ClassNumber, Heap, Key, Object};

/// What the instances of a value class have in common. The constructor keeps the rest alive.
pub struct ValueClass {
    /// The function that makes instances.
    pub constructor: Object,
    /// Where the methods are.
    pub prototype: Object,
    /// The prototype's shape, which it has for life. Sites cache an instance's methods under it.
    pub shape: ShapeId,
    /// The name of the field.
    pub field: Key,
    /// Its place in the library's hierarchy.
    pub class: Class,
}

#[derive(Default)]
pub(crate) struct ValueClasses {
    by_number: Vec<Option<ValueClass>>,
    /// Highest first: only low numbers fit in the value word.
    free: Vec<u32>,
    /// How many lived when that was last found out.
    survivors: usize,
}

impl ValueClasses {
    #[inline]
    pub(crate) fn get(&self, number: ClassNumber) -> Option<&ValueClass> {
        self.by_number.get(number.0 as usize)?.as_ref()
    }

    pub(crate) fn constructors(&self) -> impl Iterator<Item = Object> {
        self.by_number.iter().flatten().map(|class| class.constructor)
    }

    /// Whether it is time to find out which are dead.
    pub(crate) fn has_doubled(&self) -> bool {
        const FEW: usize = 128;
        self.by_number.len() - self.free.len() > 2 * self.survivors.max(FEW)
    }

    pub(crate) fn retain(&mut self, is_live: impl Fn(Object) -> bool) {
        self.free.clear();
        for (number, entry) in self.by_number.iter_mut().enumerate().skip(ClassNumber::FIRST as usize).rev() {
            entry.take_if(|class| !is_live(class.constructor));
            self.free.extend(entry.is_none().then_some(number as u32));
        }
        self.survivors = self.by_number.len() - self.free.len();
    }
}

impl Heap {
    /// Gives a value class its number.
    pub fn add_value_class(&mut self, class: ValueClass) -> ClassNumber {
        self.tenure(class.constructor.into());
        let ValueClasses { by_number, free, .. } = &mut self.value_classes;
        let number = free.pop().unwrap_or_else(|| {
            by_number.resize_with(by_number.len().max(ClassNumber::FIRST as usize) + 1, || None);
            u32::try_from(by_number.len() - 1).expect("a heap has fewer than 2^32 classes")
        });
        by_number[number as usize] = Some(class);
        ClassNumber(number)
    }

    /// The value class with this number, if it lives.
    #[inline]
    pub fn try_value_class(&self, number: ClassNumber) -> Option<&ValueClass> {
        self.value_classes.get(number)
    }

    /// The class of a live instance or constructor.
    ///
    /// # Panics
    /// If no live class has the number.
    #[inline]
    pub fn value_class(&self, number: ClassNumber) -> &ValueClass {
        self.try_value_class(number).expect("an instance keeps its class alive")
    }
}
