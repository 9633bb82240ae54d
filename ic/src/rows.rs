//! Where several keys are in each of many shapes, so that one probe serves a run of accesses to an object.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};

use hashbrown::HashMap;
use hidden_class_shapes::ShapeId;
use rustc_hash::FxBuildHasher;

use crate::entry::EMPTY;
use crate::index::Index;
use crate::{Host, Load, Model, ProbeLayout, Store};

/// One access of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column<K> {
    /// A read of own data.
    Load(K),
    /// The same, or of a key that is absent.
    LoadOrAbsent(K),
    /// A write to own data.
    Store(K),
}

/// A *row* has a byte for each [`Column`], from the lowest: a slot, or one of these.
pub mod row {
    /// The most columns.
    pub const COLUMNS: usize = 8;
    /// Neither the object nor its prototypes have the key. That is an [assumption](crate::Model::assume).
    pub const ABSENT: u8 = 254;
    /// The access needs a look-up.
    pub const OTHER: u8 = 255;
}

/// A table from shapes to [rows](row), for a JIT to probe inline.
///
/// A probe of [`layout`](Self::layout) gives the number of a row, which is the word at that index from
/// [`start`](Self::start). After a miss, [`Model::row`] answers and fills the table. It keeps nothing alive.
pub struct Rows<H: Host> {
    columns: Vec<Column<H::Key>>,
    index: Index,
    layout: Rc<Cell<ProbeLayout>>,
    /// Shapes with the same row share it.
    distinct: RefCell<(Vec<u64>, HashMap<u64, u16, FxBuildHasher>)>,
    start: Cell<*const u64>,
}

impl<H: Host> Rows<H> {
    /// An empty table.
    ///
    /// # Panics
    /// With more than [`row::COLUMNS`] columns.
    pub fn new(columns: Vec<Column<H::Key>>) -> Self {
        assert!(columns.len() <= row::COLUMNS, "a row has at most {} columns", row::COLUMNS);
        let index = Index::new();
        let (layout, start) = (index.publish(), Cell::new(core::ptr::null()));
        Self { columns, index, layout, distinct: RefCell::default(), start }
    }

    /// Where the parts of the table are. Its address stays the same.
    pub fn layout(&self) -> &Cell<ProbeLayout> {
        &self.layout
    }

    /// Where the rows are. It is rewritten whenever they move.
    pub fn start(&self) -> &Cell<*const u64> {
        &self.start
    }

    /// The number of different rows.
    pub fn count(&self) -> usize {
        self.distinct.borrow().0.len()
    }

    /// Forgets that keys were absent. Call it once the [version](Model::assumptions_version) has moved.
    pub fn reconsider(&self) {
        if self.distinct.borrow().0.iter().any(|row| row.to_le_bytes().contains(&row::ABSENT)) {
            self.clear();
        }
    }

    fn clear(&self) {
        self.index.clear();
        self.distinct.take();
    }

    fn insert(&self, shape: ShapeId, row: u64) {
        if self.index.len() + 1 >= Index::CAPACITY || self.count() >= Index::CAPACITY {
            self.clear();
        }
        let (rows, numbers) = &mut *self.distinct.borrow_mut();
        let number = *numbers.entry(row).or_insert_with(|| {
            rows.push(row);
            rows.len() as u16 - 1
        });
        self.start.set(rows.as_ptr());
        self.index.insert(shape, number);
    }
}

impl<H: Host> Model<H> {
    /// The row of a shape. That of a dictionary, or of an unknown shape, has only [`row::OTHER`].
    pub fn row(&mut self, rows: &Rows<H>, shape: ShapeId) -> u64 {
        let number = rows.index.probe(shape);
        if number < EMPTY {
            return rows.distinct.borrow().0[number as usize];
        }
        let mut bytes = [row::OTHER; row::COLUMNS];
        if !shape.is_dictionary() {
            for (byte, column) in bytes.iter_mut().zip(&rows.columns) {
                *byte = self.column(column, shape).unwrap_or(row::OTHER);
            }
            rows.insert(shape, u64::from_le_bytes(bytes));
        }
        u64::from_le_bytes(bytes)
    }

    fn column(&mut self, column: &Column<H::Key>, shape: ShapeId) -> Option<u8> {
        let slot = match column {
            Column::Load(key) | Column::LoadOrAbsent(key) => match self.locate(key, shape).ok()? {
                Load::Own(slot) => slot,
                Load::Absent if matches!(column, Column::LoadOrAbsent(_)) => {
                    return self.assume::<Load<_>>(key, shape).ok()?.map(|_| row::ABSENT);
                }
                _ => return None,
            },
            // An answer of another kind might make a shape.
            Column::Store(key) => {
                self.shapes.get(shape).ok()?.find(key)?;
                let Store::Own(slot) = self.lookup_uncached(key, shape).ok()? else { return None };
                slot
            }
        };
        u8::try_from(slot.0).ok().filter(|&slot| slot < row::ABSENT)
    }
}
