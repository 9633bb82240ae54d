//! Function objects: closures, native functions and bound functions.

use hidden_class_bytecode::FunctionKind;
use hidden_class_heap::{Key, Kind, Object, Value, Values};
use smallvec::SmallVec;

use crate::exception::JsResult;
use crate::interpreter::Code;
use crate::object::quick_length;
use crate::vm::Vm;

/// The most arguments in a call.
pub(crate) const MAX_ARGUMENTS: u32 = 500_000;

/// A call of a native function. Its values are roots.
pub(crate) struct Args<'a> {
    pub(crate) callee: Object,
    pub(crate) this: Value,
    pub(crate) values: &'a [Value],
    /// `new.target`, if the function is being constructed. It must then return an object.
    pub(crate) new_target: Option<Object>,
}

impl Args<'_> {
    /// An argument, or `undefined`.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Value {
        self.values.get(index).copied().unwrap_or(Value::UNDEFINED)
    }

    /// The arguments from `index` on.
    pub(crate) fn from(&self, index: usize) -> &[Value] {
        self.values.get(index..).unwrap_or_default()
    }

    /// What the function was given when it was made.
    pub(crate) fn data(&self) -> Value {
        self.callee.field(DATA)
    }

    /// The list that a [callback](Vm::new_callback) was made with.
    pub(crate) fn list(&self) -> Values {
        self.data().as_values().expect("a callback's data is a list")
    }
}

pub(crate) type NativeFn = fn(&mut Vm, &Args<'_>) -> JsResult;

/// A native function's place in [`Vm::natives`], and whether it is a constructor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Native(i32);

impl Native {
    pub(crate) const fn new(index: usize, constructor: bool) -> Self {
        Self((index as i32) << 1 | constructor as i32)
    }

    #[inline]
    pub(crate) fn of(function: Object) -> Option<Self> {
        (function.kind() >= Kind::Native).then(|| function.field(ENTRY).as_int().map(Self))?
    }

    /// Whether a call always runs it, and never the interpreter itself.
    #[inline]
    pub(crate) fn is_ordinary(self) -> bool {
        ![CALL, APPLY, RESUME].contains(&self) && self.index() != BOUND
    }

    /// A callee that is such a function.
    #[inline(always)]
    pub(crate) fn ordinary(callee: Value) -> Option<(Object, Self)> {
        let callee = callee.as_object()?;
        Self::of(callee).filter(|native| native.is_ordinary()).map(|native| (callee, native))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

/// The fields of a native function.
const ENTRY: usize = 0;
pub(crate) const NAME: usize = 1;
pub(crate) const LENGTH: usize = 2;
pub(crate) const DATA: usize = 3;

pub(crate) const FIRST_NATIVES: [NativeFn; 9] = [
    |_, _| Ok(Value::UNDEFINED),
    forbidden,
    bound,
    call,
    apply,
    crate::iteration::next,
    |_, args| Ok(args.this),
    crate::object::call_proxy,
    |_, _| unreachable!("a call resumes a generator without running a native function"),
];
pub(crate) const NOTHING: Native = Native::new(0, false);
pub(crate) const FORBIDDEN: Native = Native::new(1, false);
const BOUND: usize = 2;
/// `Function.prototype.call` and `apply`. The interpreter runs these two without leaving its loop.
pub(crate) const CALL: Native = Native::new(3, false);
pub(crate) const APPLY: Native = Native::new(4, false);
/// The `next` of any built-in iterator.
pub(crate) const NEXT: Native = Native::new(5, false);
/// The usual getter of `Symbol.species`.
pub(crate) const SPECIES: Native = Native::new(6, false);
pub(crate) const PROXY: usize = 7;
/// A generator's `next`, `throw` or `return`, as its data says. The interpreter runs these too.
pub(crate) const RESUME: Native = Native::new(8, false);

pub(crate) fn fields(native: Native, name: Value, length: f64, data: Value) -> [Value; 4] {
    [Value::int(native.0), name, Value::number(length), data]
}

#[inline]
pub(crate) fn as_function(value: Value) -> Option<Object> {
    value.as_object().filter(|object| object.is_callable())
}

#[inline]
pub(crate) fn as_constructor(value: Value) -> Option<Object> {
    value.as_object().filter(|&object| is_constructor(object))
}

pub(crate) fn is_constructor(function: Object) -> bool {
    match Code::of(function) {
        Some(code) => code.function().kind.is_constructor(),
        None => Native::of(function).is_some_and(|native| native.0 & 1 != 0),
    }
}

/// Like [`Vm::argument_list`], for an array or an `arguments` object without holes.
#[inline(always)]
pub(crate) fn dense_arguments(list: Object) -> Option<(Values, usize)> {
    let (elements, count) = (list.elements()?, quick_length(list)?);
    // A handler must not lend a local to an iterator that may stay out of line.
    for index in 0..count as usize {
        elements.get(index)?.present()?;
    }
    (count <= MAX_ARGUMENTS).then_some((elements, count as usize))
}

/// The function that a bound function calls.
pub(crate) fn bound_target(function: Object) -> Option<Object> {
    bound_values(function)?.get(0)?.as_object()
}

/// That function, the receiver, and the first arguments.
#[inline]
pub(crate) fn bound_values(function: Object) -> Option<Values> {
    Native::of(function).filter(|native| native.index() == BOUND)?;
    function.field(DATA).as_values()
}

/// Old scripts read `caller` and `arguments` of their own sloppy functions, and get nothing.
fn forbidden(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let code = args.this.as_object().and_then(Code::of).filter(|_| args.values.is_empty());
    if code.is_some_and(|code| !code.function().strict && code.function().kind == FunctionKind::Ordinary) {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error("'caller', 'callee' and 'arguments' may not be used here"))
}

/// The data is the target, the receiver and the first arguments.
fn bound(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let mut all = SmallVec::<[Value; 10]>::from_iter(args.list().iter());
    all.extend_from_slice(args.values);
    match args.new_target {
        Some(new_target) => {
            let new_target = all[0].as_object().filter(|_| new_target == args.callee).unwrap_or(new_target);
            vm.construct(all[0], &all[2..], new_target)
        }
        None => vm.call(all[0], all[1], &all[2..]),
    }
}

fn call(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    vm.call(args.this, args.get(0), args.from(1))
}

fn apply(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (list, count) = vm.argument_list(args.get(1))?;
    vm.call(args.this, args.get(0), &list.iter().take(count).collect::<Vec<_>>())
}

impl Vm {
    /// Registers the code of a native function.
    pub(crate) fn register(&mut self, code: NativeFn, constructor: bool) -> Native {
        self.natives.push(code);
        Native::new(self.natives.len() - 1, constructor)
    }

    /// Whether a value is a native function with this code. It may deny that wrongly, as code can have several
    /// addresses, so it is only for choosing a fast path.
    #[inline]
    pub(crate) fn runs(&self, function: Value, code: NativeFn) -> bool {
        let native = function.as_object().and_then(Native::of);
        native.is_some_and(|native| std::ptr::fn_addr_eq(self.natives[native.index()], code))
    }

    /// Like `register`, unless the code has been registered already.
    pub(crate) fn native_for(&mut self, code: NativeFn, constructor: bool) -> Native {
        // Code that is registered on first use comes after all that was installed.
        let known = self.natives.iter().rposition(|&other| std::ptr::fn_addr_eq(other, code));
        known.map_or_else(|| self.register(code, constructor), |index| Native::new(index, constructor))
    }

    /// A native function. `name` is a string; [`Args::data`] gives `data` back.
    pub(crate) fn new_native(&mut self, native: Native, name: Value, length: f64, data: Value) -> Object {
        self.heap.object(self.realm.native, Value::UNDEFINED, fields(native, name, length, data))
    }

    /// A function without a name that closes over a list, which [`Args::list`] gives back.
    pub(crate) fn new_callback(&mut self, code: NativeFn, length: u8, list: Values) -> Value {
        let native = self.native_for(code, false);
        self.new_native(native, self.names.empty.stored(), length.into(), list.into()).into()
    }

    /// A function that calls `target` with a receiver and first arguments, which `bound` lists.
    pub(crate) fn new_bound(&mut self, target: Object, bound: &[Value], name: Value, length: f64) -> Object {
        let data = self.heap.values(1 + bound.len().max(1) as u32, |index| match index.checked_sub(1) {
            Some(index) => bound.get(index).copied().unwrap_or(Value::UNDEFINED),
            None => target.into(),
        });
        self.new_native(Native::new(BOUND, is_constructor(target)), name, length, data.into())
    }

    /// The elements of something like an array, as the start of a list, and their number.
    #[inline]
    pub(crate) fn argument_list(&mut self, list: Value) -> JsResult<(Values, usize)> {
        let Some(object) = list.as_object() else {
            return match list.is_nullish() {
                true => Ok((self.realm.no_elements, 0)),
                false => Err(self.type_error("The list of arguments is not an object")),
            };
        };
        if let Some(dense) = dense_arguments(object) {
            return Ok(dense);
        }
        let length = self.get(object, self.names.length)?;
        let count = self.to_number(length)? as u32;
        if count > MAX_ARGUMENTS {
            return Err(self.range_error(format_args!("Too many arguments: the limit is {MAX_ARGUMENTS}")));
        }
        let values = self.heap.values(count, |_| Value::UNDEFINED);
        for index in 0..count {
            let value = self.get(object, Key::index(index))?;
            values.set(&mut self.heap, index as usize, value);
        }
        Ok((values, count as usize))
    }
}
