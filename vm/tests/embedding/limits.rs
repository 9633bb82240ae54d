//! Stops: no script can catch or outlast one, and the engine works afterwards.

use std::sync::mpsc;

use hidden_class_vm::embed::{Context, Value};
use hidden_class_vm::{Engine, Interrupt, Limits, Options, Stop};

use crate::{check, in_every_mode};

/// Ways to go on after an exception in `work`. Each would call `leak`.
const EVASIONS: [&str; 8] = [
    "try { work() } catch { leak() } finally { leak() }",
    "new Promise(work); leak()",
    "Promise.resolve({ get then() { work() } }); leak()",
    "Promise.resolve().then(work).catch(leak); Promise.resolve().then(leak)",
    "Promise.resolve().then(leak); (async () => work())(); leak()",
    "Array.from({ [Symbol.iterator]: () => ({ next: () => ({}), return: leak }) }, work)",
    "(function* () { try { work() } finally { leak() } })().next()",
    "ignore(work); leak()",
];

fn cannot_evade(cx: &mut Context<'_>, stop: &Stop, reset: impl Fn()) {
    cx.eval::<()>("", "var leaks = 0, leak = () => { leaks++ }").unwrap();
    cx.define_function("ignore", |cx: &mut Context<'_>, f: Value| drop(cx.call::<()>(&f, (), ()))).unwrap();
    for source in EVASIONS {
        assert_eq!(cx.eval::<()>("", source).unwrap_err().stop(), Some(stop), "{source}");
        reset();
        check(cx, &[("leaks", "0"), ("leaks", "0")]);
    }
}

fn limited(limits: Limits) -> Engine {
    Engine::with_limits(Options::default(), limits, std::io::sink())
}

#[test]
fn a_panic_stops_the_script() {
    in_every_mode(|cx| {
        // It unwinds as a panic does, and prints nothing.
        cx.define_function("work", || -> () { std::panic::resume_unwind(Box::new("broken")) })?;
        cannot_evade(cx, &Stop::Panicked("broken".into()), || {});
        Ok(())
    });
}

#[test]
fn an_interrupt_stops_the_loops_of_built_in_functions() {
    let interrupt = Interrupt::new();
    let mut engine = limited(Limits { interrupt: Some(interrupt.clone()), ..Limits::default() });
    let cx = &mut engine.context();
    let switch = interrupt.clone();
    cx.define_function("trip", move || switch.request()).unwrap();
    cx.eval::<()>(
        "",
        "var huge = { length: 2 ** 52 }, tree = []; for (let i = 0; i < 60; i++) tree = [tree, tree]",
    )
    .unwrap();
    // None of these runs any function of a script, or would end in a year.
    for source in [
        r"/(a*)*\1b/.test('a'.repeat(90))",
        "[].indexOf.call(new Proxy(huge, {}), 1)",
        "[].fill.call(huge, 1)",
        "[].findLast.call(huge, Boolean)",
        "[].values.call(huge).drop(2 ** 51).next()",
        "new Set({ [Symbol.iterator]: Object.bind(null, { next: Object }) })",
        "tree.flat(Infinity)",
        "[].keys.call(huge).includes(-1)",
        "JSON.stringify({}, Array(4e9))",
    ] {
        let source = format!("trip(); {source}");
        assert_eq!(cx.eval::<()>("", &source).unwrap_err().stop(), Some(&Stop::Interrupted), "{source}");
        interrupt.reset();
    }
}

#[test]
fn an_interrupt_stops_every_kind_of_loop() {
    let interrupt = Interrupt::new();
    let mut engine = limited(Limits { interrupt: Some(interrupt.clone()), ..Limits::default() });
    let cx = &mut engine.context();
    let switch = interrupt.clone();
    cx.define_function("trip", move || switch.request()).unwrap();
    for source in [
        "trip(); for (;;);",
        "trip(); do {} while (true)",
        "(function () { for (let o = { n: 0 }; o.n >= 0; o.n = (o.n + 1) & 1023) if (o.n == 1000) trip() })()",
        "trip(); (function f(n) { return n && f(n - 1) + f(n - 1) })(200)",
        "for (const x of (function* () { trip(); for (;;) yield })());",
        "(async () => { trip(); for (;;) await 0 })()",
        "(function again() { Promise.resolve().then(again).then(trip) })()",
        "trip(); for (;;) try { throw 1 } catch { continue }",
    ] {
        assert_eq!(cx.eval::<()>("", source).unwrap_err().stop(), Some(&Stop::Interrupted), "{source}");
        assert!(cx.eval::<()>("", "1").is_err());
        interrupt.reset();
        check(cx, &[("[1, 2].map((x) => { let n = 0; while (n < x) n++; return n })", "1,2")]);
    }
    cx.eval::<()>("", "function work() { trip(); for (;;); }").unwrap();
    cannot_evade(cx, &Stop::Interrupted, || interrupt.reset());
}

#[test]
fn another_thread_can_interrupt() {
    let (interrupt, (started, wait)) = (Interrupt::new(), mpsc::channel());
    let mut engine = limited(Limits { interrupt: Some(interrupt.clone()), ..Limits::default() });
    let watcher = std::thread::spawn(move || wait.recv().map(|()| interrupt.request()));
    engine.context().define_function("started", move || started.send(()).unwrap()).unwrap();
    let error = engine.run("spin.js", "started();\nwhile (true) {}").unwrap_err();
    assert_eq!((&*error.message, error.stop), ("The script was interrupted", Some(Stop::Interrupted)));
    watcher.join().unwrap().unwrap();
}

const LIMIT: usize = 4 << 20;

#[test]
fn the_heap_limit_stops_growth_and_allows_garbage() {
    let mut engine = limited(Limits { heap_bytes: Some(LIMIT), ..Limits::default() });
    for source in [
        "for (let list = null; ; ) list = { list }",
        "for (const all = []; ; ) all.push(1)",
        "for (let map = new Map(), i = 0; ; i++) map.set(i, i)",
        "for (let o = {}, i = 0; ; i++) o['key' + i] = i",
        "for (let s = 'ab'; ; ) s += s",
        "'x'.repeat(1e9)",
        "'x'.padEnd(1e9)",
        "Array(1e8).fill(0)",
        "Array.from({ length: 1e8 })",
        "Array(1e8).join('abc')",
        "[...Array(1e8).keys()]",
        "'x'.repeat(3e6).split('')",
        "Array(1e8).keys().chunks(1e8).next()",
        "Array(1e8).keys().windows(1e8).next()",
        "'ab'.split(Object.assign(/a/, { constructor: { [Symbol.species]: function () {
                return { exec() { this.lastIndex = 1; return { length: 1e8 } } }
            } } }))",
    ] {
        assert_eq!(engine.run("", source).expect_err(source).stop, Some(Stop::HeapLimit(LIMIT)), "{source}");
        assert!(engine.memory_usage() < 4 * LIMIT, "{source}: {}", engine.memory_usage());
        let litter =
            "{ const kept = Array(2e5).fill(1); for (let i = 0; i < 3e4; i++) kept[i & 99] = Array(50) }";
        engine.run("", litter).unwrap_or_else(|error| panic!("after {source}: {error}"));
    }
    let cx = &mut engine.context();
    cx.eval::<()>("", "function work() { for (let list = null; ; ) list = { list } }").unwrap();
    cannot_evade(cx, &Stop::HeapLimit(LIMIT), || {});
}

#[test]
fn large_garbage_does_not_outrun_the_sweep_of_a_large_heap() {
    let mut engine = limited(Limits { heap_bytes: Some(330 << 20), ..Limits::default() });
    let script = "const kept = Array.from({ length: 2e5 }, () => Array(120).fill(0));
        for (let i = 0; i < 60; i++) 'x'.repeat(6e7 + i);
        kept.length";
    assert_eq!(engine.evaluate("", script).unwrap(), "200000");
}

#[test]
fn a_script_can_let_go_after_the_heap_limit() {
    let mut engine = limited(Limits { heap_bytes: Some(LIMIT), ..Limits::default() });
    let error = engine.run("", "let list = null; for (;;) list = { list }").unwrap_err();
    assert_eq!(error.message, "Out of memory: the heap limit is 4194304 bytes");
    engine.run("", "list = null").unwrap();
    engine.context().collect_garbage().unwrap();
    assert!(engine.memory_usage() < LIMIT / 2);
}

#[test]
fn what_dead_closures_held_does_not_count_as_alive() {
    for heap_bytes in [Some(8 << 20), None] {
        let mut engine = limited(Limits { heap_bytes, ..Limits::default() });
        let cx = &mut engine.context();
        cx.define_function("wrap", |cx: &mut Context<'_>, held: Value| cx.function("", move || held.clone()))
            .unwrap();
        cx.eval::<()>("", "for (let i = 0; i < 300; i++) wrap(Array(1e5).fill(0))").unwrap();
        assert!(engine.memory_usage() < 64 << 20);
    }
}
