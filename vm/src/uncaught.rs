//! Turning an exception that no script has caught into a report for the host.

use hidden_class_heap::{Kind, Object, Value};

use crate::builtins::{Style, inspect};
use crate::exception::JsResult;
use crate::report::Error;
use crate::vm::Vm;

/// A result as the host gets it. An exception stays pending. A stop is an error even if a built-in function
/// has swallowed it, and at the `outermost` call it takes the queued jobs with it.
pub(crate) fn outcome<T>(vm: &mut Vm, result: JsResult<T>, outermost: bool) -> Result<T, Error> {
    let error = match vm.check_running().and(result) {
        Ok(value) => return Ok(value),
        Err(_) => uncaught(vm),
    };
    let Some(stop) = vm.stopped.clone() else { return Err(error) };
    if outermost {
        vm.jobs.clear();
    }
    Err(Error { message: stop.to_string(), stop: Some(stop), ..error })
}

/// The report of the pending exception.
pub(crate) fn uncaught(vm: &mut Vm) -> Error {
    let (value, stack) = (vm.exception.value(), vm.exception.stack());
    let message = match value.as_object() {
        Some(error) if error.kind() == Kind::Error => {
            let text = as_text(vm, value);
            // A rejection need not have been thrown, but an error knows where it was made.
            let made = stack.is_empty().then(|| vm.quiet_get(error, vm.names.stack)).flatten();
            made.filter(|made| made.starts_with(&text)).unwrap_or(text)
        }
        Some(object) if !describes_itself(vm, object) => {
            format!("Uncaught {}", inspect(vm, value, Style::new(false)))
        }
        _ => format!("Uncaught {}", as_text(vm, value)),
    };
    // Its `toString` may have thrown something else.
    vm.rethrow(value);
    Error { location: stack.first().map(|frame| frame.location.clone().into()), stack, ..Error::new(message) }
}

fn as_text(vm: &mut Vm, value: Value) -> String {
    vm.to_flat(value).map_or_else(|_| vm.show(value), |text| text.units().to_string())
}

/// Whether a script has given the object a `toString`, as it does for an error that does not extend `Error`.
fn describes_itself(vm: &mut Vm, object: Object) -> bool {
    let method = vm.get(object, vm.names.to_string).ok().and_then(Value::as_object);
    method.is_some_and(|method| method.kind() == Kind::Closure)
}
