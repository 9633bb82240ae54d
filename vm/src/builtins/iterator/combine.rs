//! The functions that make one helper from several iterables.

use hidden_class_heap::{Key, Object, Value, Values};

use super::helper::{Helper, Rule, close_all};
use super::{adopt_object, choice};
use crate::builtins::argument::{self, callable, given};
use crate::builtins::define::Method;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::vm::Vm;

pub(super) const FUNCTIONS: &[Method] = &[
    ("concat", 0, concat),
    ("zip", 1, |vm, args| zip(vm, args, false)),
    ("zipKeyed", 1, |vm, args| zip(vm, args, true)),
];

/// What `zip` does when one source ends before another, as places in `MODES`.
const MODES: [&str; 3] = ["shortest", "longest", "strict"];
const LONGEST: Value = Value::int(1);
const STRICT: Value = Value::int(2);

fn concat(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let waiting = vm.new_array(&[]);
    for &iterable in args.values {
        let method =
            argument::object(vm, iterable).and_then(|object| vm.get_known(object, Known::Iterator))?;
        [iterable, callable(vm, method)?].into_iter().for_each(|value| vm.push(waiting, value));
    }
    let (waiting, sources) = (vm.elements_of(waiting), vm.heap.values_from(&[Value::NULL; 2]));
    Ok(Helper::create(vm, args, Rule::Concat, sources, [waiting.into(), Value::int(0), Value::UNDEFINED]))
}

/// The memory is each iterable with its method, and the place of the next.
pub(super) fn next_in_turn(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    loop {
        if let Some(value) = helper.pull(vm, 0)? {
            return Ok(Some(value));
        }
        let at = helper.tally(vm, 2.0) as usize;
        let next =
            helper.memory()[0].as_values().and_then(|waiting| waiting.get(at).zip(waiting.get(at + 1)));
        let Some((iterable, method)) = next else { return Ok(None) };
        let source = vm.get_iterator_from(iterable, method)?;
        helper.open(vm, 0, source);
    }
}

/// The mode, and the padding if it is given and used.
fn options(vm: &mut Vm, options: Value) -> JsResult<(Value, Option<Object>)> {
    let Some(options) = given(options) else { return Ok((Value::int(0), None)) };
    let options = argument::object(vm, options)?;
    let mode = vm.get(options, vm.names.mode)?;
    let mode = Value::int(choice(vm, mode, &MODES)? as i32);
    let padding = if mode == LONGEST { given(vm.get(options, vm.names.padding)?) } else { None };
    Ok((mode, padding.map(|padding| argument::object(vm, padding)).transpose()?))
}

fn zip(vm: &mut Vm, args: &Args<'_>, keyed: bool) -> JsResult {
    let (iterables, (mode, padding)) = (argument::object(vm, args.get(0))?, options(vm, args.get(1))?);
    let (sources, keys) = (vm.new_array(&[]), vm.new_array(&[]));
    let add = |vm: &mut Vm, iterable| {
        let source = adopt_object(vm, iterable)?;
        [source.iterator.into(), source.next]
            .into_iter()
            .try_for_each(|value| vm.checked_push(sources, value))
    };
    let gathered = if keyed {
        vm.for_each_entry(
            iterables,
            |_| true,
            |vm, key, value| {
                given(value)
                    .map_or(Ok(()), |iterable| add(vm, iterable).map(|()| vm.push(keys, key.stored())))
            },
        )
    } else {
        let outer = vm.get_iterator(iterables.into())?;
        let mut gather = || {
            while let Some(iterable) = vm.iterator_step(outer).map_err(|thrown| (thrown, None))? {
                add(vm, iterable).map_err(|thrown| (thrown, Some(outer.iterator)))?;
            }
            Ok(())
        };
        if let Err((thrown, outer)) = gather() {
            // It was opened first, and so is closed last.
            let mut open = vec![outer.map_or(Value::NULL, Value::from), Value::NULL];
            open.extend(vm.elements_of(sources).iter());
            let open = vm.heap.values_from(&open);
            close_all(vm, open, Some(thrown))?;
        }
        Ok(())
    };
    let (sources, keys) = (vm.elements_of(sources), keyed.then(|| vm.elements_of(keys)));
    let fillers = vm.heap.values(sources.len() as u32 / 2, |_| Value::UNDEFINED);
    if let Err(thrown) =
        gathered.and_then(|()| padding.map_or(Ok(()), |padding| pad(vm, fillers, padding, keys)))
    {
        close_all(vm, sources, Some(thrown))?;
    }
    let memory = [mode, fillers.into(), keys.map_or(Value::UNDEFINED, Value::from)];
    Ok(Helper::create(vm, args, Rule::Zip, sources, memory))
}

/// Reads what stands in for the values of each source that has ended.
fn pad(vm: &mut Vm, fillers: Values, padding: Object, keys: Option<Values>) -> JsResult<()> {
    if let Some(keys) = keys {
        return keys.iter().enumerate().try_for_each(|(index, key)| {
            vm.get(padding, Key::from_stored(key)).map(|filler| fillers.set(&mut vm.heap, index, filler))
        });
    }
    let source = vm.get_iterator(padding.into())?;
    for index in 0..fillers.len() {
        let Some(filler) = vm.iterator_step(source)? else { return Ok(()) };
        fillers.set(&mut vm.heap, index, filler);
    }
    vm.close_iterator(source.iterator)
}

/// The memory is the mode, the fillers, and the keys if the rows are objects.
pub(super) fn next_row(vm: &mut Vm, helper: Helper) -> JsResult<Option<Value>> {
    let ([mode, fillers, keys], width) = (helper.memory(), helper.width());
    let row = vm.heap.values(width as u32, |index| {
        fillers.as_values().and_then(|all| all.get(index)).unwrap_or(Value::UNDEFINED)
    });
    let mut has_value = false;
    for index in 0..width {
        match helper.pull(vm, index)? {
            Some(value) => {
                row.set(&mut vm.heap, index, value);
                has_value = true;
            }
            None if mode == LONGEST => {}
            None if mode == STRICT => return check_even(vm, helper, index).map(|()| None),
            None => return Ok(None),
        }
    }
    let Some(keys) = keys.as_values().filter(|_| has_value) else {
        return Ok(has_value.then(|| vm.new_array_on(row, width as u32).into()));
    };
    let object = vm.new_object_from(None);
    keys.iter()
        .zip(row.iter())
        .try_for_each(|(key, value)| vm.create_property(object, Key::from_stored(key), value))?;
    Ok(Some(object.into()))
}

/// Throws unless all sources end in the row in which this one has.
fn check_even(vm: &mut Vm, helper: Helper, ended: usize) -> JsResult<()> {
    let mut is_even = ended == 0;
    for index in 1..helper.width() {
        is_even = is_even && !helper.skip(vm, index)?;
    }
    if is_even { Ok(()) } else { Err(vm.type_error("The iterators do not have the same length")) }
}
