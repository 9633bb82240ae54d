//! A minimal host: objects in a list, named by their index.

use hidden_class_ic::{Host, Model, Options, Prototype};
use hidden_class_shapes::{Flags, Record};

pub struct Vm {
    pub model: Model<Vm>,
    pub heap: Vec<Record<u32>>,
}

impl Host for Vm {
    type Key = u32;
    type Attributes = Flags;
    type Class = ();
    type Object = usize;
}

impl Vm {
    pub fn new(options: Options) -> Self {
        Self { model: Model::with_options(options), heap: Vec::new() }
    }

    pub fn prototype(&mut self, object: Option<usize>) -> Option<Prototype<usize>> {
        object.map(|n| self.model.make_prototype(&mut self.heap[n], n).unwrap())
    }

    /// Makes an object in which each key is its own value.
    pub fn object(&mut self, parent: Option<usize>, keys: &[u32]) -> usize {
        let prototype = self.prototype(parent);
        let mut object = Record::new(self.model.root(prototype, ()));
        for &key in keys {
            self.model.add(&mut object, key, Flags::PLAIN, key).unwrap();
        }
        self.heap.push(object);
        self.heap.len() - 1
    }

    /// Reclaims the shapes that no object in the list has.
    pub fn collect(&mut self) {
        self.heap.iter().for_each(|object| self.model.mark(object.shape, |_| {}));
        self.model.sweep(|_| true);
    }
}
