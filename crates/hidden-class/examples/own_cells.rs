//! The second way in: `Storage` and `Model`, for a VM with its own cells and its own collector.
//!
//! It ends by making ten million short-lived objects (fewer in a debug build), each with a key that no
//! other has, and checks that memory stays flat.

use hidden_class::ic::{Host, Load, LoadSite, Model, Store, StoreSite};
use hidden_class::shapes::{Error, Reference, ShapeId, Slot, Storage};

const OBJECTS: u64 = if cfg!(debug_assertions) { 20_000 } else { 10_000_000 };
/// The collector runs when this many cells are in use.
const HEAP_CELLS: usize = 2000;
const INLINE: usize = 2;

type Address = usize;

/// An object with its first values in the cell, and the rest outside.
struct Cell {
    shape: ShapeId,
    inline: [i64; INLINE],
    overflow: Vec<i64>,
}

impl Cell {
    fn at(&mut self, slot: Slot) -> &mut i64 {
        match slot.index().checked_sub(INLINE) {
            None => &mut self.inline[slot.index()],
            Some(index) => &mut self.overflow[index],
        }
    }
}

impl Storage for Cell {
    type Value = i64;

    fn shape(&self) -> ShapeId {
        self.shape
    }

    fn set_shape(&mut self, shape: ShapeId) {
        self.shape = shape;
    }

    fn push(&mut self, slot: Slot, value: i64) {
        if slot.index() < INLINE { *self.at(slot) = value } else { self.overflow.push(value) }
    }

    fn pop(&mut self, slot: Slot) -> i64 {
        self.overflow.pop().unwrap_or_else(|| *self.at(slot))
    }

    fn swap(&mut self, a: Slot, b: Slot) {
        (*self.at(a), *self.at(b)) = (*self.at(b), *self.at(a));
    }
}

#[derive(Default)]
struct Vm {
    model: Model<Vm>,
    cells: Vec<Cell>,
    free: Vec<Address>,
}

impl Host for Vm {
    type Key = u64;
    type Attributes = ();
    type Class = ();
    type Object = Address;
}

impl Vm {
    fn allocate(&mut self, parent: Option<Address>) -> Result<Address, Error> {
        let prototype = parent.map(|at| self.model.make_prototype(&mut self.cells[at], at)).transpose()?;
        let cell = Cell { shape: self.model.root(prototype, ()), inline: [0; INLINE], overflow: Vec::new() };
        let address = self.free.pop().unwrap_or(self.cells.len());
        if address < self.cells.len() {
            self.cells[address] = cell
        } else {
            self.cells.push(cell)
        }
        Ok(address)
    }

    fn load(&mut self, object: Address, site: &mut LoadSite<Vm>) -> Result<Option<i64>, Error> {
        Ok(match self.model.lookup(site, self.cells[object].shape)? {
            Load::Own(slot) => Some(*self.cells[object].at(slot)),
            Load::Inherited(holder, slot) => Some(*self.cells[holder].at(slot)),
            Load::Absent => None,
            Load::Accessor(..) => unreachable!("the attributes `()` make no accessors"),
        })
    }

    fn store(&mut self, object: Address, site: &mut StoreSite<Vm>, value: i64) -> Result<(), Error> {
        let cell = &mut self.cells[object];
        match self.model.lookup(site, cell.shape)? {
            Store::Own(slot) => *cell.at(slot) = value,
            Store::Add(slot, shape) => {
                cell.push(slot, value);
                cell.set_shape(shape);
            }
            Store::Insert => _ = self.model.add(cell, *site.key(), (), value)?,
            Store::NotExtensible => return Err(Error::NotExtensible),
            Store::Accessor(..) | Store::ReadOnly => unreachable!("with `()`, every property is plain"),
        }
        Ok(())
    }

    /// Marks each live object's shape, which leads to its prototype, and then sweeps cells and shapes.
    fn collect(&mut self, mut grey: Vec<Address>) {
        let mut live = vec![false; self.cells.len()];
        while let Some(address) = grey.pop() {
            if !std::mem::replace(&mut live[address], true) {
                self.model.mark(self.cells[address].shape, |reference| {
                    if let Reference::Tag(tag) = reference {
                        grey.extend(tag.prototype().map(|prototype| prototype.object()));
                    }
                });
            }
        }
        self.model.sweep(|_key| true);
        self.free = (0..live.len()).filter(|&address| !live[address]).collect();
    }
}

fn main() -> Result<(), Error> {
    let mut vm = Vm::default();
    let parent = vm.allocate(None)?;
    let child = vm.allocate(Some(parent))?;
    for key in 0..4 {
        vm.store(parent, &mut StoreSite::new(key), 10 * key as i64)?;
    }
    vm.model.remove(&mut vm.cells[parent], &0)?;
    let mut inherited = LoadSite::new(3);
    assert_eq!(vm.load(child, &mut inherited)?, Some(30));

    let mut peaks = Vec::new();
    for key in 4..4 + OBJECTS {
        let object = vm.allocate(Some(parent))?;
        vm.store(object, &mut StoreSite::new(key), 1)?;
        assert_eq!(vm.load(object, &mut inherited)?, Some(30));
        if vm.cells.len() == HEAP_CELLS && vm.free.is_empty() {
            peaks.push(vm.model.memory_usage());
            vm.collect(vec![child]);
        }
    }
    let (first, highest) = (peaks[0], peaks.iter().copied().fold(0, usize::max));
    println!("{OBJECTS} objects: shapes and caches took {first} bytes at first, and at most {highest}");
    assert!(highest <= first + first / 10);
    Ok(())
}
