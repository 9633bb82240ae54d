//! The instruction set, declared once.
//!
//! Every instruction reads all its inputs before it writes `dst`, and leaves `dst` alone if it
//! throws, so `dst` may be one of the inputs or a variable.

use crate::operand::*;

/// Calls `$callback!` with the whole instruction set, as `/// doc` `Name { field: Type, … }` items.
///
/// Whatever must cover every instruction is generated from this list. Operand types are bare names,
/// to be resolved where the callback expands.
#[macro_export]
macro_rules! for_each_instruction {
    ($callback:ident) => {
        $callback! {
            /// `dst = src`
            Move { dst: Register, src: Register }
            /// `dst = value`
            LoadConstant { dst: Register, value: Constant }

            /// `dst = lhs + rhs`
            Add { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs - rhs`
            Sub { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs * rhs`
            Mul { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs / rhs`
            Div { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs % rhs`
            Rem { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs ** rhs`
            Pow { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs & rhs`
            BitAnd { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs | rhs`
            BitOr { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs ^ rhs`
            BitXor { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs << rhs`
            Shl { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs >> rhs`
            Shr { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs >>> rhs`
            UShr { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs + rhs`, for an integer literal
            AddInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = lhs - rhs`, for an integer literal
            SubInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = lhs & rhs`, for an integer literal
            BitAndInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = lhs | rhs`, for an integer literal
            BitOrInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = lhs << rhs`, for an integer literal
            ShlInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = lhs >> rhs`, for an integer literal
            ShrInt { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = +lhs + rhs`: `++` and `--`
            Increment { dst: Register, lhs: Register, rhs: i32 }
            /// `dst = +src`
            ToNumber { dst: Register, src: Register }
            /// `dst = -src`
            Negate { dst: Register, src: Register }
            /// `dst = ~src`
            BitNot { dst: Register, src: Register }
            /// `dst = !src`
            Not { dst: Register, src: Register }
            /// `dst = typeof src`
            TypeOf { dst: Register, src: Register }
            /// `dst = typeof src === name`
            HasType { dst: Register, src: Register, name: TypeName }
            /// Readies `src` for `Concat`: converts an object to a string, and throws on a symbol.
            ToText { dst: Register, src: Register }
            /// `dst` = `count` primitives from `first`, joined as strings.
            Concat { dst: Register, first: Register, count: u16 }
            /// `dst` = `src` as an object; throws if it is nullish.
            ToObject { dst: Register, src: Register }

            /// `dst = lhs == rhs`
            Equal { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs === rhs`
            StrictEqual { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs < rhs`
            Less { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs <= rhs`
            LessEqual { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs > rhs`
            Greater { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs >= rhs`
            GreaterEqual { dst: Register, lhs: Register, rhs: Register }
            /// `dst = lhs instanceof rhs`
            InstanceOf { dst: Register, lhs: Register, rhs: Register, site: AncestorSite }

            /// Continues at `target`.
            Jump { target: Label }
            /// Jumps if `src` is truthy.
            JumpIfTrue { src: Register, target: Label }
            /// Jumps if `src` is falsy.
            JumpIfFalse { src: Register, target: Label }
            /// Jumps if `src == null`.
            JumpIfNullish { src: Register, target: Label }
            /// Jumps if `src != null`.
            JumpUnlessNullish { src: Register, target: Label }
            /// Jumps if `src === value`, which is `undefined`, `null` or a boolean.
            JumpIfSame { src: Register, target: Label, value: Constant }
            /// Jumps if `src !== value`, which is `undefined`, `null` or a boolean.
            JumpUnlessSame { src: Register, target: Label, value: Constant }
            /// Jumps if `lhs == rhs`.
            JumpIfEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs != rhs`.
            JumpUnlessEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs === rhs`.
            JumpIfStrictEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs !== rhs`.
            JumpUnlessStrictEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs < rhs`.
            JumpIfLess { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `!(lhs < rhs)`.
            JumpUnlessLess { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs <= rhs`.
            JumpIfLessEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `!(lhs <= rhs)`.
            JumpUnlessLessEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs > rhs`.
            JumpIfGreater { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `!(lhs > rhs)`.
            JumpUnlessGreater { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `lhs >= rhs`.
            JumpIfGreaterEqual { lhs: Register, rhs: Register, target: Label }
            /// Jumps if `!(lhs >= rhs)`.
            JumpUnlessGreaterEqual { lhs: Register, rhs: Register, target: Label }

            /// `dst = object.name`
            GetField { dst: Register, object: Register, site: LoadSite }
            /// `dst = object.length`; the site names `length`.
            GetLength { dst: Register, object: Register, site: LoadSite }
            /// Starts a method call: `dst = object.name`, and the register after `dst` gets `object`.
            GetMethod { dst: Register, object: Register, site: LoadSite }
            /// `object.name = src`
            SetField { object: Register, src: Register, site: StoreSite }
            /// Defines `name: src` on the object of a literal.
            DefineField { object: Register, src: Register, site: DefineSite }
            /// `dst = delete object.name`
            DeleteField { dst: Register, object: Register, site: DeleteSite }
            /// `dst = "name" in object`
            HasField { dst: Register, object: Register, site: LoadSite }
            /// `dst = object[key]`
            GetKeyed { dst: Register, object: Register, key: Register }
            /// `object[key] = src`
            SetKeyed { object: Register, key: Register, src: Register }
            /// `dst = delete object[key]`
            DeleteKeyed { dst: Register, object: Register, key: Register }
            /// `dst = key in object`
            HasKeyed { dst: Register, object: Register, key: Register }
            /// Readies `object[key]` for a read and then a write: throws if `object` is nullish,
            /// and puts in `dst` a primitive that names the same property as `key`.
            ToKey { dst: Register, object: Register, key: Register }
            /// Defines a configurable member of a literal or class, with any key.
            DefineMember { object: Register, key: Register, src: Register, member: Member, enumerable: bool }
            /// `__proto__: src` in a literal.
            InitPrototype { object: Register, src: Register }
            /// `...src` in an object literal.
            CopyProperties { object: Register, src: Register }
            /// Throws unless an object pattern can take `src` apart.
            CheckCoercible { src: Register }
            /// `...dst` in an object pattern: a copy of `src` without the `count` keys from `first`.
            NewRestObject { dst: Register, src: Register, first: Register, count: u16 }

            /// `dst` = a private name that differs from every other.
            NewPrivateName { dst: Register, name: Name }
            /// `dst = object.#key`
            GetPrivate { dst: Register, object: Register, key: Register, site: PrivateSite }
            /// `object.#key = src`
            SetPrivate { object: Register, key: Register, src: Register, site: PrivateSite }
            /// Adds `#key` to `object`; throws if it is there.
            DefinePrivate { object: Register, key: Register, src: Register, site: PrivateSite }
            /// `dst = #key in object`
            HasPrivate { dst: Register, object: Register, key: Register, site: PrivateSite }
            /// Throws unless `object` has `#key`, the brand of a class's private methods.
            CheckPrivate { object: Register, key: Register, site: PrivateSite }

            /// `dst = { key: first, key: first + 1, … }`
            NewObject { dst: Register, first: Register, site: LiteralSite }
            /// `dst = [first, first + 1, …]`
            NewArray { dst: Register, first: Register, count: u16 }
            /// Appends `count` registers to an array that is being built.
            AppendElements { array: Register, first: Register, count: u16 }
            /// Makes a function that closes over `scope`: a scope, or `undefined` for none.
            NewClosure { dst: Register, scope: Register, function: FunctionIndex }
            /// Like `NewClosure`, for a generator or an async function.
            NewResumable { dst: Register, scope: Register, function: FunctionIndex }
            /// Evaluates a regular expression literal.
            NewRegExp { dst: Register, site: RegExpSite }
            /// `dst` = the strings of a tagged template: the same array every time.
            GetTemplate { dst: Register, template: TemplateIndex }
            /// Makes the `arguments` object, which may give away the `callee`. Surplus arguments lie
            /// where the locals will be, so this must be the function's first instruction.
            NewArguments { dst: Register, callee: bool }
            /// `dst` = an array of the surplus arguments. This too must be the first instruction.
            NewRest { dst: Register }
            /// Like `NewRest`, just after `NewArguments`.
            CopyRest { dst: Register, arguments: Register }
            /// Makes `arguments[index]` an alias of a scope's variable, if that argument was passed.
            MapArgument { arguments: Register, index: u16, scope: Register, variable: u16 }

            /// Makes a scope of `len` variables, all `undefined`, inside `parent` (or `undefined`).
            NewScope { dst: Register, parent: Register, len: u16 }
            /// Replaces `scope` with a copy, for the next turn of a `for (let …)` loop.
            CopyScope { scope: Register }
            /// `dst` = the scope that the running function closed over, or `undefined`.
            LoadOuterScope { dst: Register }
            /// Reads a variable of a scope that this function made.
            GetScoped { dst: Register, scope: Register, variable: u16 }
            /// Writes a variable of a scope that this function made.
            SetScoped { scope: Register, variable: u16, src: Register }
            /// Reads a variable `depth` parents above the scope that the function closed over.
            GetOuter { dst: Register, depth: u16, variable: u16 }
            /// Writes a variable `depth` parents above the scope that the function closed over.
            SetOuter { depth: u16, variable: u16, src: Register }
            /// Throws a `ReferenceError` about `name` if `src` is [`Constant::Empty`].
            CheckInitialized { src: Register, name: Name }
            /// Reads a global variable; throws if there is none.
            GetGlobal { dst: Register, site: LoadSite }
            /// Reads a global variable for `typeof`: `undefined` if there is none.
            GetGlobalOrUndefined { dst: Register, site: LoadSite }
            /// Assigns a global variable.
            SetGlobal { src: Register, site: GlobalStoreSite }
            /// Initialises a global `let`, `const` or `class`.
            InitGlobal { src: Register, name: Name }
            /// Assigns the `var` of a sloppy function in a block, unless a global `let` has the name.
            HoistGlobal { src: Register, name: Name }
            /// `dst = delete name`, for a name that no function or block declares.
            DeleteGlobal { dst: Register, name: Name }
            /// Jumps if the object of a `with`, or of the variables that `eval` declared, has `name`.
            /// The first heeds `Symbol.unscopables`.
            JumpIfBinds { object: Register, name: Name, unscopables: bool, target: Label }
            /// Reads a variable that `JumpIfBinds` found.
            GetBinding { dst: Register, object: Register, name: Name }
            /// Assigns a variable that `JumpIfBinds` found.
            SetBinding { object: Register, name: Name, src: Register }
            /// Adds `name` to the variables that `eval` declared, unless it is there.
            DeclareBinding { object: Register, name: Name }
            /// If `callee` is the built-in `eval` and `source` a string, replaces `callee` with the
            /// compiled source, closed over `scope`.
            PrepareEval { callee: Register, source: Register, scope: Register, site: EvalSite }

            /// Calls the window's callee with its receiver and `count` arguments.
            Call { dst: Register, window: Window, count: u16, site: CallSite }
            /// Like `Call`, and sets the window's receiver to `undefined` itself.
            CallFunction { dst: Register, window: Window, count: u16, site: CallSite }
            /// Like `Call`, with the elements of the array in `list` as the arguments.
            CallWith { dst: Register, window: Window, list: Register }
            /// `new callee(…)`; fills in the window's receiver itself. `FinishConstruct` comes next.
            Construct { window: Window, count: u16, site: CallSite }
            /// `super(…)`: like `Construct`, passing on the running function's `new.target`.
            ConstructSuper { window: Window, count: u16, site: CallSite }
            /// Like `Construct`, with the elements of the array in `list` as the arguments, and the
            /// window's receiver as `new.target`.
            ConstructWith { window: Window, list: Register }
            /// `super(...arguments)`, as the first instruction of a default constructor.
            ConstructParent { window: Window }
            /// `dst` = what the constructor just run returned if that is an object, or else its `this`.
            FinishConstruct { dst: Register, window: Window }
            /// Returns `src`.
            Return { src: Register }
            /// Returns `undefined`.
            ReturnUndefined {}
            /// Returns from a derived constructor: `src` if it is an object, `this` if it is
            /// `undefined`. Anything else, or an uninitialised `this`, throws in the caller.
            ReturnDerived { src: Register }
            /// Turns a sloppy function's `this` into an object.
            CoerceThis {}
            /// `dst = new.target`
            LoadNewTarget { dst: Register }

            /// Gives the constructor `class` its `prototype` object, which also goes to `dst`.
            /// `parent` is the value after `extends`, and is not read for a base class.
            InitClass { dst: Register, class: Register, parent: Register }
            /// `dst` = the prototype of the object `src`, or `null`.
            GetPrototype { dst: Register, src: Register }
            /// `dst = super[key]`: looks in `object`, with `this` as the receiver.
            GetSuper { dst: Register, object: Register, key: Register }
            /// `dst = super.name`, likewise.
            GetSuperField { dst: Register, object: Register, site: LoadSite }
            /// `super[key] = src`: looks in `object`, with `this` as the receiver.
            SetSuper { object: Register, key: Register, src: Register }
            /// Initialises a derived constructor's `this`; throws the second time.
            BindThis { src: Register }

            /// Starts `for (… in src)`. The loop owns the three registers from `state`.
            ForInStart { state: Register, src: Register }
            /// If the loop has another key, puts it in `dst` and jumps.
            ForInNext { dst: Register, state: Register, target: Label }

            /// Starts iterating over `src`, in the four registers from `state`. The first two get the
            /// iterator and its `next`; with `shortcuts`, an array may go without them.
            IterateStart { state: Register, src: Register, shortcuts: bool }
            /// Puts an array's next element in `dst` and jumps, or else calls `next` for the
            /// `IterateResult` that follows.
            IterateNext { dst: Register, state: Register, target: Label }
            /// Jumps unless the iterator is done, with its value in `dst` if that is `wanted`.
            IterateResult { dst: Register, state: Register, target: Label, wanted: bool }
            /// Appends to `array` at once whatever `IterateNext` could give without a call.
            AppendRemaining { array: Register, state: Register }
            /// Calls the iterator's `return`, unless it is done. The last register of `state` is kept.
            IterateClose { state: Register }
            /// Like `IterateClose`, after an exception: it ignores any further one.
            IterateAbort { state: Register }
            /// Throws unless `src`, the result of an iterator's method, is an object.
            CheckResult { src: Register }

            /// `dst` = the coroutine of the running generator or async function.
            NewCoroutine { dst: Register }
            /// Sets the registers from `first` on to `undefined`. A suspended frame is kept in the heap,
            /// so a resumable function clears what a call or an exception leaves in its registers.
            Scrub { first: u16 }
            /// Suspends with the registers below `resumed`, and returns `src` in an iterator result.
            /// `resumed` then gets the value sent in, and the next register how: `undefined` by `next`,
            /// `true` by `throw`, `false` by `return`.
            Yield { coroutine: Register, src: Register, resumed: Register }
            /// Like `Yield`, and returns `src` as it is.
            Pause { coroutine: Register, src: Register, resumed: Register }
            /// Like `Yield`, until `src` settles. It returns the function's promise.
            Await { coroutine: Register, src: Register, resumed: Register }
            /// Ends a coroutine with the result `src`.
            Complete { coroutine: Register, src: Register }
            /// Ends a coroutine with the exception `src`.
            Fail { coroutine: Register, src: Register }

            /// Throws `src`.
            Throw { src: Register }
            /// Throws `src` again at the end of a `finally`, as from where it was first thrown.
            Rethrow { src: Register }
            /// Throws a new error.
            ThrowError { error: ErrorType, message: Name }
        }
    };
}

macro_rules! declare_instruction {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ident),* })*) => {
        /// One instruction.
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[allow(missing_docs)]
        pub enum Instruction {
            $($(#[$doc])* $name { $($field: $type),* },)*
        }
    };
}

for_each_instruction!(declare_instruction);
