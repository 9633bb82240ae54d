//! The common cases of some built-in functions, in a form that compiled code calls without a frame.

use hidden_class_heap::{Object, Value};

use crate::function::{Args, NativeFn};
use crate::vm::Vm;

/// Takes the receiver and two arguments, and gives the result, or `EMPTY` to leave the call to the function
/// itself. It may allocate, but it runs no script, throws nothing, and changes no object.
pub(crate) type Quick = extern "C" fn(&mut Vm, Value, Value, Value) -> Value;

/// The [`Quick`] form of a function that keeps those promises whenever `suits` accepts the three values.
macro_rules! quick {
    ($code:expr, $suits:expr) => {{
        use hidden_class_heap::Value;
        extern "C" fn form(vm: &mut $crate::vm::Vm, this: Value, first: Value, second: Value) -> Value {
            $crate::builtins::quick::run(vm, $code, $suits, [this, first, second])
        }
        form
    }};
}
pub(super) use quick;

#[inline(always)]
pub(super) fn run(
    vm: &mut Vm,
    code: NativeFn,
    suits: fn(&Vm, [Value; 3]) -> bool,
    values: [Value; 3],
) -> Value {
    if !suits(vm, values) || vm.heap.may_be_due() {
        return Value::EMPTY;
    }
    // Only errors mention the callee.
    let args =
        Args { callee: vm.realm.function_prototype, this: values[0], values: &values[1..], new_target: None };
    code(vm, &args).expect("the function throws nothing for values that suit it")
}

/// Gives these forms to the functions that `holder` has under these names.
pub(super) fn install(vm: &mut Vm, holder: Object, forms: &[(&str, Quick)]) {
    std::cfg_select! {
        feature = "jit" => {
            let intrinsic = |form: Quick| hidden_class_jit::Intrinsic::Quick(form as usize as u64);
            forms.iter().for_each(|&(name, form)| vm.note_intrinsic(holder, name, intrinsic(form)));
        }
        _ => { let _ = (vm, holder, forms); }
    }
}
