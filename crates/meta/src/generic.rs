//! Generics. An instance of one is a subclass of it, so "is it any `List`" is an ordinary check.

use alloc::format;
use alloc::vec::Vec;

use crate::body::Body;
use crate::supertypes::Supertypes;
use crate::{Class, ClassId, Member, Reason};

/// A longer argument is left out of an instance's name, which nesting could otherwise double at each level.
const MAX_ARGUMENT_NAME: usize = 128;

impl Class {
    /// The names of a generic's type parameters.
    pub fn type_parameters(&self) -> impl ExactSizeIterator<Item = &str> {
        self.body().type_parameters.iter().map(|name| &**name)
    }

    /// The arguments of an instance of a generic.
    pub fn type_arguments(&self) -> &[Self] {
        &self.body().type_arguments
    }

    /// Whether it has [type arguments](Self::type_arguments).
    pub fn is_generic_instance(&self) -> bool {
        !self.type_arguments().is_empty()
    }

    /// The generic that it was [instantiated](crate::Registry::instantiate) from. A declared Rust type
    /// has none, because only a generic's instances are types.
    pub fn generic(&self) -> Option<&Self> {
        self.body().generic.as_ref()
    }

    pub(crate) fn instance(&self, id: ClassId, arguments: &[&Self]) -> Result<Self, Reason> {
        let generic = self.body();
        match (generic.type_parameters.len(), arguments.len()) {
            (0, _) => return Err(Reason::NotGeneric),
            (expected, found) if expected != found => return Err(Reason::ArgumentCount { expected, found }),
            _ => {}
        }
        let supertypes = if self.is_interface() {
            Supertypes::new(Self::root(), [self.clone()].into())?
        } else {
            Supertypes::new(self, Vec::new())?
        };
        let names = arguments.iter().map(|argument| argument.name());
        let names: Vec<_> =
            names.map(|name| if name.len() > MAX_ARGUMENT_NAME { "…" } else { name }).collect();
        let name = format!("{self}<{}>", names.join(", "));
        let class = Self::new(id, name.into(), self.0.kind, supertypes, None);

        let mut body = Body::default();
        body.members = generic.members.clone();
        for ty in body.members.iter_mut().flat_map(Member::types_mut) {
            if let Some(index) = self.type_parameters().position(|name| ty.key() == Err(name)) {
                *ty = arguments[index].into();
            }
        }
        body.extensions = generic.extensions.clone();
        body.type_arguments = arguments.iter().copied().cloned().collect();
        body.generic = Some(self.clone());
        class.0.body.get_or_init(|| Ok(body.finished(&class)));
        Ok(class)
    }
}
