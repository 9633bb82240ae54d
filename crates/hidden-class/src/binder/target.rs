//! The action of a rule that a class binder makes.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

/// What to run: first the [`conversions`](Self::conversions) of some arguments, then the
/// [`code`](Self::code). It prints as the member's declaration.
pub struct Target<C> {
    code: C,
    conversions: Box<[(usize, C)]>,
    description: Box<str>,
}

impl<C> Target<C> {
    /// A target that converts nothing, such as a self-binding object makes.
    pub fn new(description: impl Into<Box<str>>, code: C) -> Self {
        Self { code, conversions: Box::default(), description: description.into() }
    }

    pub(super) fn converting(self, conversions: Vec<(usize, C)>) -> Self {
        Self { conversions: conversions.into(), ..self }
    }

    /// The member's code.
    #[inline]
    pub fn code(&self) -> &C {
        &self.code
    }

    /// The index of each argument that must be replaced first, in order, and the code that does it. That
    /// code takes the argument as its receiver.
    #[inline]
    pub fn conversions(&self) -> &[(usize, C)] {
        &self.conversions
    }

    /// Converts the arguments and runs the member. `run` runs one piece of code, on a receiver and
    /// arguments. They are copied only if any is converted, and then to a `Vec`.
    ///
    /// # Errors
    /// The first that `run` returns.
    #[inline(always)]
    pub fn call<V: Clone, E>(
        &self,
        receiver: &V,
        arguments: &[V],
        mut run: impl FnMut(&C, &V, &[V]) -> Result<V, E>,
    ) -> Result<V, E> {
        if self.conversions.is_empty() {
            run(&self.code, receiver, arguments)
        } else {
            self.convert_and_call(receiver, arguments, run)
        }
    }

    #[cold]
    #[inline(never)]
    fn convert_and_call<V: Clone, E>(
        &self,
        receiver: &V,
        arguments: &[V],
        mut run: impl FnMut(&C, &V, &[V]) -> Result<V, E>,
    ) -> Result<V, E> {
        let mut converted = arguments.to_vec();
        for (index, code) in &self.conversions {
            converted[*index] = run(code, &arguments[*index], &[])?;
        }
        run(&self.code, receiver, &converted)
    }
}

impl<C> fmt::Display for Target<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)?;
        self.conversions.iter().try_for_each(|(index, _)| write!(f, ", converting ${}", index + 1))
    }
}

impl<C> fmt::Debug for Target<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
