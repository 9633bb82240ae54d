//! One compilation of a function: its code, and all that the code rests on.

use std::cell::{Cell, OnceCell, RefCell};

use hidden_class_heap::{Boxed, Js, Key, Object, Tracer, Value};
use hidden_class_ic::{InlineTable, Load, Model, Rows, Store};
use hidden_class_jit::{Compiled, Job, Place};
use hidden_class_shapes::{Error, ShapeId};
use rustc_hash::FxHashMap;

use crate::interpreter::Code;

/// A look-up, whether a shape inherits from a prototype, or what its prototype is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Load(Key, ShapeId),
    Store(Key, ShapeId),
    Inherits(ShapeId, ShapeId),
    Prototype(ShapeId),
}

/// An answer that the code has folded in, with the shape of any prototype that it names: a dead one's
/// address may be another's by now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Assumed {
    Load(Load<Object>, ShapeId),
    Store(Store<Object>, ShapeId),
    Inherits(bool),
    Prototype(Option<Object>),
}

impl Question {
    /// `None` if the answer may not be assumed.
    pub(super) fn ask(self, model: &mut Model<Js>) -> Result<Option<Assumed>, Error> {
        Ok(match self {
            Self::Load(key, shape) => model.assume(&key, shape)?.map(|answer: Load<Object>| match answer {
                Load::Inherited(holder, _) | Load::Accessor(Some(holder), _) => {
                    Assumed::Load(answer, holder.shape())
                }
                _ => Assumed::Load(answer, ShapeId::NONE),
            }),
            Self::Store(key, shape) => model.assume(&key, shape)?.map(|answer| match answer {
                Store::Accessor(Some(holder), _) => Assumed::Store(answer, holder.shape()),
                _ => Assumed::Store(answer, ShapeId::NONE),
            }),
            Self::Prototype(shape) => {
                let prototype =
                    model.shapes().get(shape)?.tag().prototype().map(|it| (it.id(), *it.object()));
                let id = prototype.map_or(ShapeId::NONE, |prototype| prototype.0);
                model.assume_inherits(shape, id)?.map(|_| Assumed::Prototype(prototype.map(|it| it.1)))
            }
            Self::Inherits(shape, prototype) => {
                model.assume_inherits(shape, prototype)?.map(Assumed::Inherits)
            }
        })
    }
}

/// What the code names.
#[derive(Default)]
pub(super) struct Grounds {
    /// By plan: the function, and the hash of each instruction's feedback.
    pub(super) plans: Vec<(Boxed<Code>, Vec<u64>)>,
    pub(super) assumptions: FxHashMap<Question, Assumed>,
    /// Old cells.
    pub(super) values: Vec<Value>,
    pub(super) shapes: Vec<ShapeId>,
    pub(super) places: Vec<Box<[Place]>>,
    #[allow(clippy::vec_box, reason = "the code has their addresses")]
    pub(super) rows: Vec<Box<Rows<Js>>>,
    pub(super) tables: Vec<InlineTable<Js>>,
}

#[derive(Default)]
pub(super) struct Version {
    /// The instruction at which it is entered.
    pub(super) entry: usize,
    pub(super) grounds: OnceCell<Grounds>,
    pub(super) job: RefCell<Option<Job>>,
    pub(super) compiled: OnceCell<Compiled>,
    /// The model's version at which the assumptions last held.
    pub(super) checked: Cell<u64>,
    /// See [`Snapshot::fuel`](hidden_class_jit::Snapshot::fuel); and how often it has run out.
    pub(super) fuel: Cell<i64>,
    pub(super) refills: Cell<u32>,
    /// Whether it is entered no more. It is kept, since it may still be running.
    pub(super) retired: Cell<bool>,
    /// By guard, how often the code has been left there.
    pub(super) exits: RefCell<FxHashMap<usize, u32>>,
}

impl Version {
    pub(super) fn grounds(&self) -> &Grounds {
        self.grounds.get().expect("a version is kept only with its grounds")
    }

    pub(super) fn compiled(&self) -> &Compiled {
        self.compiled.get().expect("code that has been entered has been compiled")
    }

    pub(super) fn is_in_use(&self) -> bool {
        !self.retired.get() && self.compiled.get().is_some()
    }

    /// Whether the assumptions still hold. One about a dead shape is of no concern, as no object has that.
    pub(super) fn revalidate(&self, model: &mut Model<Js>) -> bool {
        let holds = self.grounds().assumptions.iter().all(|(question, &assumed)| match question.ask(model) {
            Ok(answer) => answer == Some(assumed),
            Err(error) => error == Error::UnknownShape,
        });
        if holds {
            self.grounds().rows.iter().for_each(|rows| rows.reconsider());
            self.checked.set(model.assumptions_version().get());
        }
        holds
    }

    pub(super) fn trace(&self, tracer: &mut Tracer<'_>) {
        let grounds = self.grounds();
        grounds.plans.iter().for_each(|&(code, _)| tracer.value(code));
        grounds.values.iter().for_each(|&value| tracer.value(value));
        grounds.shapes.iter().for_each(|&shape| tracer.shape(shape));
    }
}
