//! Members: the fields, methods and constructors of a class.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use crate::extensions::Extensions;
use crate::function::Function;
use crate::{Class, ClassId, Type};

/// A field, method or constructor. Methods and constructors may be overloaded by their parameters' types.
///
/// ```
/// use hidden_class_meta::{Member, Type};
///
/// let scale = Member::method("scale").parameter("by", Type::of::<f64>()).returns("Vector");
/// assert_eq!(scale.to_string(), "scale(by: f64) -> Vector");
/// ```
#[derive(Clone)]
pub struct Member {
    name: Arc<str>,
    kind: MemberKind,
    mutable: bool,
    parameters: Vec<Parameter>,
    result: Type,
    extensions: Extensions,
    pub(crate) function: Option<Function>,
}

/// What a [`Member`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MemberKind {
    /// A part of each instance.
    Field,
    /// A function of an instance and of its parameters.
    Method,
    /// A function that makes an instance. It is named `new`, and is not inherited.
    Constructor,
}

/// A parameter of a method or constructor. The receiver is not one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    name: Arc<str>,
    ty: Type,
}

impl Parameter {
    /// The name, as declared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }
}

impl Member {
    fn new(name: Arc<str>, kind: MemberKind, result: Type) -> Self {
        let (parameters, extensions) = Default::default();
        Self { name, kind, mutable: false, parameters, result, extensions, function: None }
    }

    /// An immutable field.
    pub fn field(name: impl Into<Arc<str>>, ty: impl Into<Type>) -> Self {
        Self::new(name.into(), MemberKind::Field, ty.into())
    }

    /// A method without parameters, whose result may be of any class.
    pub fn method(name: impl Into<Arc<str>>) -> Self {
        Self::new(name.into(), MemberKind::Method, Class::root().into())
    }

    /// A constructor without parameters. Its result is the class that it is given to.
    pub fn constructor() -> Self {
        Self::new("new".into(), MemberKind::Constructor, Class::root().into())
    }

    /// Adds a parameter.
    #[must_use]
    pub fn parameter(mut self, name: impl Into<Arc<str>>, ty: impl Into<Type>) -> Self {
        self.parameters.push(Parameter { name: name.into(), ty: ty.into() });
        self
    }

    /// Sets the type of the result.
    #[must_use]
    pub fn returns(mut self, ty: impl Into<Type>) -> Self {
        self.result = ty.into();
        self
    }

    /// Lets a field be assigned.
    #[must_use]
    pub fn mutable(mut self) -> Self {
        self.mutable = true;
        self
    }

    /// Attaches the host's own metadata, such as the member's code. It replaces any of the same type.
    #[must_use]
    pub fn with(mut self, extension: impl Any + Send + Sync) -> Self {
        self.extensions.insert(extension);
        self
    }

    /// The name, as declared.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it is.
    pub fn kind(&self) -> MemberKind {
        self.kind
    }

    /// Whether it may be assigned.
    pub fn is_mutable(&self) -> bool {
        self.mutable
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The type of a field, or of what a call returns.
    pub fn result(&self) -> &Type {
        &self.result
    }

    /// The metadata of this type that was attached by [`with`](Self::with).
    pub fn extension<T: Any>(&self) -> Option<&T> {
        self.extensions.get()
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters.iter().map(Parameter::ty).chain([&self.result])
    }

    pub(crate) fn types_mut(&mut self) -> impl Iterator<Item = &mut Type> {
        self.parameters.iter_mut().map(|parameter| &mut parameter.ty).chain([&mut self.result])
    }

    /// What tells it from other members of its name.
    pub(crate) fn signature(&self) -> Vec<Result<ClassId, &str>> {
        self.parameters.iter().map(|parameter| parameter.ty.key()).collect()
    }
}

/// The declaration, as in `x: f64` or `scale(by: f64) -> Vector`.
impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == MemberKind::Field {
            return write!(f, "{}{}: {}", if self.mutable { "mut " } else { "" }, self.name, self.result);
        }
        write!(f, "{}(", self.name)?;
        for (index, Parameter { name, ty }) in self.parameters.iter().enumerate() {
            write!(f, "{}{name}: {ty}", if index == 0 { "" } else { ", " })?;
        }
        write!(f, ") -> {}", self.result)
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
