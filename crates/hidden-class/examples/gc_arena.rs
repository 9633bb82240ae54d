//! Objects in a gc-arena, whose keys are collected `Gc<'gc, String>`s.
//!
//! An arena takes a foreign container without `unsafe` only if it is `'static`. So the model names keys
//! and prototypes by address, and weak tables lead from an address back to the pointer. When the arena
//! has marked, the shapes of the live objects are marked, what they name is revived, and the rest swept.

use std::collections::HashMap;

use gc_arena::{Arena, Collect, Finalization, Gc, GcWeak, Mutation, RefLock, Rootable, Static};
use hidden_class::ic::{Host, Load, LoadSite, Model};
use hidden_class::shapes::{Error, Record, Reference};

type Key<'gc> = Gc<'gc, String>;
type Object<'gc> = Gc<'gc, RefLock<Static<Record<i64>>>>;

struct Types;

impl Host for Types {
    type Key = usize;
    type Attributes = ();
    type Class = ();
    type Object = usize;
}

#[derive(Collect, Default)]
#[collect(no_drop)]
struct Vm<'gc> {
    model: Static<Model<Types>>,
    /// By address. While a weak pointer is here, the arena does not reuse its address.
    keys: HashMap<usize, GcWeak<'gc, String>>,
    objects: HashMap<usize, GcWeak<'gc, RefLock<Static<Record<i64>>>>>,
    stack: Vec<Object<'gc>>,
    /// The program's one instruction, which keeps its key alive.
    instruction: Option<(Key<'gc>, Static<LoadSite<Types>>)>,
}

fn address<T>(pointer: Gc<'_, T>) -> usize {
    Gc::as_ptr(pointer).addr()
}

impl<'gc> Vm<'gc> {
    fn key(&mut self, mc: &Mutation<'gc>, text: String) -> Key<'gc> {
        let key = Gc::new(mc, text);
        self.keys.insert(address(key), Gc::downgrade(key));
        key
    }

    fn object(
        &mut self,
        mc: &Mutation<'gc>,
        parent: Option<Object<'gc>>,
        (key, value): (Key<'gc>, i64),
    ) -> Result<Object<'gc>, Error> {
        let pin =
            |parent: Object<'gc>| self.model.make_prototype(&mut parent.borrow_mut(mc).0, address(parent));
        let prototype = parent.map(pin).transpose()?;
        let mut record = Record::new(self.model.root(prototype, ()));
        self.model.add(&mut record, address(key), (), value)?;
        let object = Gc::new(mc, RefLock::new(Static(record)));
        self.objects.insert(address(object), Gc::downgrade(object));
        Ok(object)
    }

    /// Runs the instruction on the object at the top of the stack.
    fn load(&mut self, mc: &Mutation<'gc>) -> Result<Option<i64>, Error> {
        let (Some(&object), Some((_, site))) = (self.stack.last(), &mut self.instruction) else {
            return Ok(None);
        };
        let (holder, slot) = match self.model.lookup(site, object.borrow().shape)? {
            Load::Own(slot) => (Some(object), slot),
            Load::Inherited(holder, slot) => (self.objects[&holder].upgrade(mc), slot),
            Load::Accessor(..) | Load::Absent => return Ok(None),
        };
        Ok(holder.map(|holder| holder.borrow().values[slot.index()]))
    }

    /// Marks the shapes of live objects and revives what they name. Returns whether it revived anything.
    fn mark_shapes(&mut self, fc: &Finalization<'gc>) -> bool {
        let mut revived = false;
        let live = self.objects.values().filter(|object| !object.is_dead(fc));
        for object in live.filter_map(|object| object.upgrade(fc)) {
            self.model.mark(object.borrow().shape, |reference| {
                let named = match reference {
                    Reference::Key(key) => Some(GcWeak::erase(self.keys[key])),
                    Reference::Tag(tag) => {
                        tag.prototype().map(|found| GcWeak::erase(self.objects[found.object()]))
                    }
                };
                revived |= named.is_some_and(|named| named.is_dead(fc) && named.resurrect(fc).is_some());
            });
        }
        revived
    }

    fn sweep_shapes(&mut self, fc: &Finalization<'gc>) {
        self.keys.retain(|_, key| !key.is_dead(fc));
        self.objects.retain(|_, object| !object.is_dead(fc));
        self.model.sweep(|key| self.keys.contains_key(key));
    }
}

type Heap = Arena<Rootable![Gc<'_, RefLock<Vm<'_>>>]>;

/// One whole collection. Marking alternates between the arena and the shapes until neither finds more.
fn collect(heap: &mut Heap) {
    while let Some(marked) = heap.finish_marking() {
        if !marked.finalize(|fc, vm| vm.borrow_mut(fc).mark_shapes(fc)) {
            break;
        }
    }
    if let Some(marked) = heap.finish_marking() {
        marked.finalize(|fc, vm| vm.borrow_mut(fc).sweep_shapes(fc));
    }
    heap.finish_cycle();
}

/// The numbers of keys, objects and shapes.
fn census(heap: &Heap) -> (usize, usize, usize) {
    heap.mutate(|_, vm| (vm.borrow().keys.len(), vm.borrow().objects.len(), vm.borrow().model.shapes().len()))
}

fn main() -> Result<(), Error> {
    let mut heap = Heap::new(|mc| Gc::new(mc, RefLock::new(Vm::default())));
    heap.mutate(|mc, vm| {
        let mut vm = vm.borrow_mut(mc);
        let [legs, age] = ["legs", "age"].map(|text| vm.key(mc, text.into()));
        let animal = vm.object(mc, None, (legs, 4))?;
        // Only the shape of `dog` leads to `animal` and to `age`.
        let dog = vm.object(mc, Some(animal), (age, 3))?;
        vm.stack.push(dog);
        vm.instruction = Some((legs, Static(LoadSite::new(address(legs)))));
        for n in 0..1000 {
            let key = vm.key(mc, format!("garbage{n}"));
            vm.object(mc, Some(animal), (key, n))?;
        }
        Ok(())
    })?;

    println!("(keys, objects, shapes) before: {:?}", census(&heap));
    for _ in 0..2 {
        collect(&mut heap);
        assert_eq!(heap.mutate(|mc, vm| vm.borrow_mut(mc).load(mc))?, Some(4));
        assert_eq!(census(&heap), (2, 2, 3));
    }
    println!("(keys, objects, shapes) after: {:?}", census(&heap));
    Ok(())
}
