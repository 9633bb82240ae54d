//! Conversions, calls in both directions, exceptions, and cached properties.

use hidden_class_vm::embed::{Context, Exception, FromJs, Result, Value};

use crate::{check, engine, in_every_mode, message};

struct Point(f64, f64);

impl FromJs for Point {
    fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self> {
        Ok(Self(cx.get(value, "x")?, cx.get(value, "y")?))
    }
}

#[test]
fn values_convert_both_ways() {
    in_every_mode(|cx| {
        let echo: Value = cx.eval("echo.js", "(x) => x")?;
        assert_eq!(cx.call::<i32>(&echo, (), (-7,))?, -7);
        assert_eq!(cx.call::<u64>(&echo, (), (1_u64 << 52,))?, 1 << 52);
        assert_eq!(cx.call::<f64>(&echo, (), (0.5,))?, 0.5);
        assert_eq!(cx.call::<String>(&echo, (), ("naïve 🦀",))?, "naïve 🦀");
        assert_eq!(cx.call::<Option<bool>>(&echo, (), ())?, None);
        let nested = vec![vec![Some("a".to_owned()), None], vec![]];
        assert_eq!(cx.call::<Vec<Vec<Option<String>>>>(&echo, (), (nested.clone(),))?, nested);
        let date = cx.global("Date")?;
        let date = cx.construct(&date, (5,))?;
        assert_eq!(cx.property("getTime").invoke::<u8>(cx, &date, ())?, 5);
        let again = cx.call(&echo, (), std::slice::from_ref(&date))?;
        assert!(cx.same(&date, &again)? && !cx.same(&date, &echo)?);
        Ok(())
    });
}

#[test]
fn a_value_that_does_not_convert_is_an_error() {
    let mut engine = engine();
    let cx = &mut engine.context();
    assert_eq!(message(cx.eval::<i32>("", "'1'")), "TypeError: Expected a number, and got '1'");
    assert_eq!(message(cx.eval::<i32>("", "1.5")), "RangeError: 1.5 is not an exact i32");
    assert_eq!(message(cx.eval::<u8>("", "256")), "RangeError: 256 is not an exact u8");
    assert_eq!(message(cx.eval::<u64>("", "2 ** 53")), "RangeError: 9007199254740992 is not an exact u64");
    assert_eq!(message(cx.eval::<Vec<()>>("", "({})")), "TypeError: Expected an array, and got an object");
    assert!(message(cx.eval::<Vec<Value>>("", "Array(4e9)")).ends_with("is too sparse"));
    assert!(message(cx.value(u64::MAX)).ends_with("is too large for a script's number"));
    assert_eq!(message(cx.call::<()>(&1.into(), (), ())), "TypeError: 1 is not a function");
    assert_eq!(message(cx.construct::<()>(&Value::NULL, ())), "TypeError: null is not a constructor");
    assert_eq!(message(cx.global::<()>("missing")), "ReferenceError: missing is not defined");
}

#[test]
fn globals_of_every_kind_are_seen() {
    in_every_mode(|cx| {
        cx.eval::<()>("", "var a = 1; let b = 2;")?;
        cx.set_global("a", 10)?;
        cx.set_global("c", 30)?;
        assert_eq!(cx.global::<i32>("b")? + cx.eval::<i32>("", "a + c")?, 42);
        assert_eq!(message(cx.set_global("b", 0)), "TypeError: Identifier 'b' has already been declared");
        Ok(())
    });
}

#[test]
fn closures_are_functions_and_can_call_back() {
    in_every_mode(|cx| {
        cx.define_function("norm", |Point(x, y): Point, scale: Option<f64>| {
            x.hypot(y) * scale.unwrap_or(1.0)
        })?;
        cx.define_function("twice", |cx: &mut Context<'_>, f: Value, x: Value| {
            let once: Value = cx.call(&f, (), (x,))?;
            cx.call::<Value>(&f, (), (once,))
        })?;
        cx.define_function("run", |cx: &mut Context<'_>, source: String| {
            cx.eval::<Value>("inner.js", &source)
        })?;
        check(
            cx,
            &[
                (
                    "[norm({ x: 3, y: 4 }), norm({ x: 3, y: 4 }, 2, 'extra'), norm.name, norm.length]",
                    "5,10,norm,1",
                ),
                ("norm()", "TypeError: Cannot read property 'x' of undefined"),
                ("twice((x) => twice((y) => y + '!', x), 'go')", "go!!!!"),
                ("run('run(\"6 * 7\")')", "42"),
                ("(() => { try { run('(') } catch (e) { return e instanceof SyntaxError } })()", "true"),
                ("new norm()", "TypeError: norm is not a constructor"),
            ],
        );
        Ok(())
    });
}

#[test]
fn endless_recursion_through_the_host_is_a_range_error() {
    let mut engine = engine();
    let cx = &mut engine.context();
    cx.define_function("again", |cx: &mut Context<'_>, f: Value| cx.call::<Value>(&f, (), (&f,))).unwrap();
    let elsewhere = |cx: &mut Context<'_>| stacker::grow(1 << 20, || cx.collect_garbage());
    cx.define_function("elsewhere", elsewhere).unwrap();
    for source in ["again(again)", "again((f) => again(f))", "elsewhere()"] {
        let source = format!("try {{ {source} }} catch (error) {{ error instanceof RangeError }}");
        assert!(cx.eval::<bool>("", &source).unwrap());
    }
}

#[test]
fn exceptions_become_results_and_back() {
    in_every_mode(|cx| {
        let exception = cx.eval::<()>("a.js", "\nfunction f() { throw { code: 7 } }\nf()").unwrap_err();
        let report = exception.report();
        assert_eq!((report.location.as_ref().unwrap().line, &*report.stack[0].function), (2, "f"));
        assert_eq!(cx.get::<i32>(exception.value().unwrap(), "code")?, 7);

        cx.define_function("parse", |text: String| text.parse::<i32>().map_err(Exception::range_error))?;
        cx.define_function("pass", |cx: &mut Context<'_>, f: Value| cx.call::<()>(&f, (), ()))?;
        cx.define_function("raise", |value: Value| Err::<(), _>(Exception::throw(value)))?;
        cx.eval::<()>(
            "",
            "var caught = (f) => { try { f() } catch (e) { return e } }, odd = Object.create(null)",
        )?;
        check(
            cx,
            &[
                ("parse('x')", "RangeError: invalid digit found in string"),
                ("caught(() => pass(() => { throw odd })) === odd", "true"),
                ("caught(() => raise(odd)) === odd", "true"),
            ],
        );
        Ok(())
    });
}

#[test]
fn jobs_run_when_the_outermost_call_ends() {
    in_every_mode(|cx| {
        cx.define_function("now", |cx: &mut Context<'_>, f: Value| cx.call::<()>(&f, (), ()))?;
        let source = "var log = []; () => { now(async () => log.push(await 'later')); log.push('first') }";
        let start: Value = cx.eval("", source)?;
        cx.call::<()>(&start, (), ())?;
        assert_eq!(cx.global::<Vec<String>>("log")?, ["first", "later"]);
        Ok(())
    });
}

#[test]
fn a_property_follows_every_change() {
    in_every_mode(|cx| {
        let source = "var base = { x: 3 }, map = { x: 6 }; for (let i = 0; i < 99; i++) map['k' + i] = i;
            [{ x: 1 }, { y: 0, x: 2 }, Object.create(base), { get x() { return 4 } },
             new Proxy({}, { get: () => 5 }), map, {}]";
        let (objects, x): (Vec<Value>, _) = (cx.eval("", source)?, cx.property("x"));
        let read = |cx: &mut Context<'_>| -> Result<Vec<i32>> {
            objects.iter().map(|object| Ok(x.get::<Option<i32>>(cx, object)?.unwrap_or(0))).collect()
        };
        assert_eq!([read(cx)?, read(cx)?], [[1, 2, 3, 4, 5, 6, 0]; 2]);
        cx.eval::<()>("", "delete base.x; Object.prototype.x = 9")?;
        x.set(cx, &objects[0], 7)?;
        assert_eq!(read(cx)?, [7, 2, 9, 4, 5, 6, 9]);
        x.set(cx, &objects[6], 8)?;
        assert_eq!(x.get::<i32>(cx, &objects[6])?, 8);
        assert!(message(x.set(cx, &objects[3], 0)).ends_with("it has only a getter"));

        let [array, function, text] =
            ["[5, 6]", "(a, b, c) => 0", "'abcd'"].map(|source| cx.eval("", source).unwrap());
        let (length, second) = (cx.property("length"), cx.property("1"));
        assert_eq!([&array, &function, &text].map(|value| length.get::<i32>(cx, value).unwrap()), [2, 3, 4]);
        second.set(cx, &array, 60)?;
        assert_eq!(second.get::<i32>(cx, &array)?, 60);
        Ok(())
    });
}

#[test]
fn a_handle_of_another_engine_is_refused() {
    const FOREIGN: &str = "TypeError: The value belongs to another engine";
    let (mut first, mut second) = (engine(), engine());
    let home = &mut first.context();
    let (object, x): (Value, _) = (home.eval("", "({ x: 1 })").unwrap(), home.property("x"));
    let thrown = home.eval::<()>("", "throw {}").unwrap_err();
    assert_eq!(x.get::<i32>(home, &object).unwrap(), 1);
    drop(first);

    let cx = &mut second.context();
    let own = cx.object().unwrap();
    assert_eq!(message(x.get::<i32>(cx, &object)), FOREIGN);
    assert_eq!(message(x.get::<i32>(cx, &own)), FOREIGN);
    assert_eq!(message(x.set(cx, &own, 1)), FOREIGN);
    assert_eq!(message(cx.set(&own, "x", vec![&object])), FOREIGN);
    assert_eq!(message(cx.convert::<String>(&object)), FOREIGN);
    cx.define_function("give", move || object.clone()).unwrap();
    cx.define_function("fail", move || Err::<(), _>(thrown.clone())).unwrap();
    check(cx, &[("give()", FOREIGN), ("fail()", FOREIGN), ("1 + 1", "2")]);
}

#[test]
fn a_conversion_that_recurses_on_a_cycle_gets_an_error() {
    struct Tree(usize);
    impl FromJs for Tree {
        fn from_js(value: &Value, cx: &mut Context<'_>) -> Result<Self> {
            Ok(Self(1 + Vec::<Self>::from_js(value, cx)?.iter().map(|tree| tree.0).sum::<usize>()))
        }
    }
    let mut engine = engine();
    let cx = &mut engine.context();
    assert!(message(cx.eval::<Tree>("", "var a = []; a[0] = a; a")).starts_with("RangeError"));
    assert_eq!(cx.eval::<Tree>("", "[[], [[]]]").unwrap().0, 4);
}
