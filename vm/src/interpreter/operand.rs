//! What each type of operand becomes when its function is linked.

#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};

use hidden_class_bytecode as bytecode;
use hidden_class_bytecode::{Constant, FunctionIndex, Label, Name, NameList};
use hidden_class_heap::{Boxed, Header, Heap, Js, Key, Value};
use hidden_class_ic::{AncestorSite, DefineSite, DeleteSite, LoadSite, Site, StoreSite};
use hidden_class_shapes::ShapeId;

use super::Code;
use super::code::Tap;
use super::dispatch::{Flow, Pc};
use super::frame::opaque;
use crate::regexp::Pattern;

pub(super) struct Linker<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) code: &'a Code,
    /// The byte offset of each instruction.
    pub(super) offsets: &'a [u32],
    /// The instruction being linked.
    pub(super) index: usize,
    /// By instruction, to be set where a later one jumps to it; or empty, if that is of no interest.
    pub(super) loops: &'a [Cell<Tap>],
}

pub(super) trait Operand {
    type Linked;

    fn link(self, linker: &mut Linker<'_>) -> Self::Linked;
}

/// A site inside an op, which is otherwise never changed.
pub(super) struct Cache<T>(UnsafeCell<T>);

impl<T> Cache<T> {
    /// Lends `action` the site. It must neither run JavaScript nor ask for the site again.
    #[inline(always)]
    pub(super) fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: only its own op's step reaches a site, so by the rule above this is the one reference.
        action(unsafe { &mut *self.0.get() })
    }
}

impl<Op> Cache<Site<Js, Op>> {
    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        self.with(|site| *site.key())
    }
}

/// The distance in bytes from an op to the one that it jumps to.
#[derive(Clone, Copy)]
pub(super) struct Offset(pub(super) i32);

/// The first op of the function that a call entered last. It is only ever compared, so it may dangle.
pub(super) struct Guess(Cell<Pc>);

impl Guess {
    /// Returns `flow` unchanged, but if it goes where it went before, takes the address from here. The
    /// processor then predicts the comparison, and starts on the callee before it has even been loaded.
    #[inline(always)]
    pub(super) fn confirm(&self, flow: Flow) -> Flow {
        let Flow::Go(entry, frame) = flow else { return flow };
        let guess = self.0.get();
        if opaque(guess.cast::<u8>().addr()) == entry.cast::<u8>().addr() {
            return Flow::Go(guess, frame);
        }
        std::hint::cold_path();
        self.0.set(entry);
        flow
    }
}

/// The sites of an assignment to a global variable: one finds which object has it, and one assigns.
pub(super) struct GlobalStore {
    pub(super) find: Cache<LoadSite<Js>>,
    pub(super) assign: Cache<StoreSite<Js>>,
}

/// The sites of `instanceof`.
#[derive(Default)]
pub(super) struct InstanceSites {
    /// For `Symbol.hasInstance`, from the first run on.
    pub(super) method: Option<LoadSite<Js>>,
    pub(super) ancestor: AncestorSite<Js>,
}

/// The site of a private name. It asks where a definition would go, which looks at own keys only.
pub(super) struct PrivateSite {
    /// For messages. It is also the site's key until the site first runs.
    pub(super) name: Key,
    pub(super) site: Cache<DefineSite<Js>>,
}

/// A regular expression literal.
pub(super) struct RegExpLiteral {
    pub(super) text: bytecode::RegExpSite,
    /// From the first run on. Its code keeps it alive.
    pub(super) pattern: Cell<Option<Boxed<Pattern>>>,
}

/// The allocation site of an object literal.
pub(super) struct Literal {
    /// `NONE` until the site has settled on a size.
    pub(super) header: Cell<Header>,
    pub(super) count: u32,
    pub(super) keys: NameList,
    /// `NONE` until the site first runs. Its code keeps it alive.
    pub(super) shape: Cell<ShapeId>,
}

macro_rules! operands {
    ($($type:ty => $linked:ty: |$operand:ident, $linker:pat_param| $body:expr;)*) => {$(
        impl Operand for $type {
            type Linked = $linked;

            fn link(self, $linker: &mut Linker<'_>) -> $linked {
                let $operand = self;
                $body
            }
        }
    )*};
    ($($type:ty),*) => { operands! { $($type => $type: |operand, _| operand;)* } };
}

operands!(
    bool,
    u16,
    i32,
    bytecode::Register,
    bytecode::Window,
    bytecode::TypeName,
    bytecode::ErrorType,
    bytecode::Member,
    bytecode::TemplateIndex,
    bytecode::EvalSite
);

operands! {
    Name => Key: |name, linker| linker.code.unit.key(linker.heap, name);
    Label => Offset: |label, linker| {
        let target = label.0 as usize;
        linker.loops.get(target).filter(|_| target <= linker.index).inspect(|tap| tap.set(Tap::Poll));
        Offset(linker.offsets[target] as i32 - linker.offsets[linker.index] as i32)
    };
    FunctionIndex => Boxed<Code>: |index, linker| linker.code.child(linker.heap, index);
    Constant => Value: |constant, linker| match constant {
        Constant::Undefined => Value::UNDEFINED,
        Constant::Null => Value::NULL,
        Constant::Empty => Value::EMPTY,
        Constant::Boolean(boolean) => boolean.into(),
        Constant::Number(number) => Value::number(number),
        Constant::String(name) => linker.code.unit.string(linker.heap, name).into(),
    };
    bytecode::LoadSite => Cache<LoadSite<Js>>: |site, linker| cache(site.0, linker);
    bytecode::StoreSite => Cache<StoreSite<Js>>: |site, linker| cache(site.0, linker);
    bytecode::DefineSite => Cache<DefineSite<Js>>: |site, linker| cache(site.0, linker);
    bytecode::DeleteSite => Cache<DeleteSite<Js>>: |site, linker| cache(site.0, linker);
    bytecode::AncestorSite => Cache<InstanceSites>: |_site, _| Cache(InstanceSites::default().into());
    bytecode::CallSite => Guess: |_site, _| Guess(Pc::exit().into());
    bytecode::PrivateSite => PrivateSite: |site, linker| PrivateSite { name: site.0.link(linker), site: cache(site.0, linker) };
    bytecode::RegExpSite => RegExpLiteral: |text, _| RegExpLiteral { text, pattern: Cell::new(None) };
    bytecode::GlobalStoreSite => GlobalStore: |site, linker| {
        GlobalStore { find: cache(site.0, linker), assign: cache(site.0, linker) }
    };
    bytecode::LiteralSite => Literal: |site, linker| {
        let count = linker.code.body().name_lists[site.0.0 as usize].len() as u32;
        Literal { header: Header::NONE.into(), count, keys: site.0, shape: ShapeId::NONE.into() }
    };
}

fn cache<Op>(name: Name, linker: &mut Linker<'_>) -> Cache<Site<Js, Op>> {
    Cache(Site::new(name.link(linker)).into())
}
