//! What compiled code must do besides give the right results, which the script tests check.

#![cfg(all(feature = "jit", target_arch = "x86_64", unix))]

use hidden_class_vm::embed::Value;
use hidden_class_vm::{Caching, Engine, Interrupt, Jit, Limits, Options, Stop};

const MODES: [Jit; 3] = [Jit::Auto, Jit::Eager, Jit::Stress];

fn engine(jit: Jit, limits: Limits) -> Engine {
    Engine::with_limits(Options { jit, ..Options::default() }, limits, std::io::sink())
}

/// Runs a script again and again, until its code has arrived from the other thread.
fn until_compiled(engine: &mut Engine, source: &str) {
    let before = engine.jit_statistics().compiled;
    while engine.jit_statistics().compiled == before {
        engine.run("warm.js", source).unwrap();
    }
}

#[test]
fn only_what_is_hot_is_compiled_and_only_if_asked() {
    let script = "function twice(x) { return 2 * x; } for (var i = 0; i < 100; i++) twice(i);";
    let compiled = |options| {
        let mut engine = Engine::new(options, std::io::sink());
        engine.run("short.js", script).unwrap();
        engine.jit_statistics().compiled
    };
    let counts = [Jit::Off, Jit::Auto, Jit::Eager].map(|jit| compiled(Options { jit, ..Options::default() }));
    assert_eq!(counts, [0, 0, 2]);
    assert_eq!(compiled(Options { jit: Jit::Eager, caching: Caching::Verify, ..Options::default() }), 0);
}

#[test]
fn stack_traces_are_the_interpreters() {
    let script = "
        class Box { get size() { return measure(this.items); } }
        function measure(items) { return items.length; }
        function Order(box) { this.size = box.size; }
        const place = box => new Order(box), box = new Box();
        function run(turns) { for (let i = 0; i < turns; i++) [box].forEach(it => place(it)); }
        function trace() { box.items = null; try { run(1); } catch (e) { return e.stack; } finally { box.items = []; } }
        box.items = [];
        let last;
        for (let i = 0; i < 40; i++) { run(200); last = trace(); }
        last";
    let expected = engine(Jit::Off, Limits::default()).evaluate("trace.js", script).unwrap();
    assert!(
        expected.contains("at measure (trace.js:3") && expected.contains("at Order (trace.js:4"),
        "{expected}"
    );
    for jit in MODES {
        assert_eq!(engine(jit, Limits::default()).evaluate("trace.js", script).unwrap(), expected, "{jit:?}");
    }
}

#[test]
fn recursion_is_as_deep_on_a_small_native_stack() {
    let script = "
        const depth = n => n && 1 + depth(n - 1), endless = n => 1 + endless(n);
        let name;
        for (let i = 0; i < 3; i++) try { endless(0); } catch (e) { name = e.name; }
        name + [1, 2, 3].map(() => depth(30000))";
    for jit in MODES {
        let run = move || engine(jit, Limits::default()).evaluate("deep.js", script).unwrap();
        let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap();
        assert_eq!(thread.join().unwrap(), "RangeError30000,30000,30000", "{jit:?}");
    }
}

#[test]
fn an_interrupt_stops_compiled_code() {
    for jit in MODES {
        let interrupt = Interrupt::new();
        let mut engine = engine(jit, Limits { interrupt: Some(interrupt.clone()), ..Limits::default() });
        until_compiled(
            &mut engine,
            "var spin = spin || (n => { while (n) try { n--; } catch {} }); spin(99); spin(9999)",
        );
        let stopper = std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(30));
            interrupt.request();
        });
        assert_eq!(engine.run("spin.js", "spin(Infinity)").unwrap_err().stop, Some(Stop::Interrupted));
        stopper.join().unwrap();
    }
}

#[test]
fn the_heap_limit_stops_a_loop_that_calls_nothing() {
    for jit in MODES {
        let mut engine = engine(jit, Limits { heap_bytes: Some(16 << 20), ..Limits::default() });
        let grow = "var grow = grow || (n => { for (let list; n--;) try { list = { list }; } catch {} }); grow(99); grow(9999)";
        until_compiled(&mut engine, grow);
        assert_eq!(engine.run("grow.js", "grow(2e9)").unwrap_err().stop, Some(Stop::HeapLimit(16 << 20)));
        assert_eq!(engine.evaluate("after.js", "1 + 1").unwrap(), "2");
    }
}

#[test]
fn a_program_that_keeps_changing_is_not_compiled_for_ever() {
    let mut engine = engine(Jit::Stress, Limits::default());
    let script = "
        function Thing() {}
        const thing = new Thing(), read = () => thing.flag;
        let sum = 0;
        for (let i = 0; i < 40000; i++) {
            if (i % 20 == 0) Thing.prototype.flag = 1; else if (i % 20 == 10) delete Thing.prototype.flag;
            sum += read() ?? 0;
        }
        sum";
    assert_eq!(engine.evaluate("restless.js", script).unwrap(), "20000");
    let statistics = engine.jit_statistics();
    assert!(statistics.discarded > 0 && statistics.compiled < 60, "{statistics:?}");
}

#[test]
fn a_shape_that_code_expects_lives_as_long_as_its_prototype() {
    let mut engine = engine(Jit::Stress, Limits::default());
    let script = "
        var Parser = class { constructor() { this.depth = 1; } };
        Parser.prototype.ballast = new Array(1 << 20).fill(0);
        var parser = new Parser(), read = parser => parser.depth;
        for (let i = 0; i < 1000; i++) read(parser);";
    engine.run("hot.js", script).unwrap();
    let mut shape_after = |script: &str| {
        let mut context = engine.context();
        context.collect_garbage().unwrap();
        let object: Value = context.eval("shape.js", script).unwrap();
        context.describe_shape(&object).unwrap()
    };
    let first = shape_after("parser");
    shape_after("parser = null");
    assert_eq!(shape_after("new Parser()"), first);

    let before = engine.memory_usage();
    engine.run("drop.js", "Parser = null").unwrap();
    engine.context().collect_garbage().unwrap();
    assert!(engine.memory_usage() + (4 << 20) < before);
}

/// The bytes of executable memory that belongs to no file.
#[cfg(target_os = "linux")]
fn code_pages() -> u64 {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    assert!(!maps.contains(" rwx"), "a page is writable and executable");
    let size = |line: &str| {
        let (start, end) = line.split_once(' ')?.0.split_once('-')?;
        Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
    };
    maps.lines()
        .filter(|line| line.contains(" r-xp") && line.split_whitespace().count() == 5)
        .filter_map(size)
        .sum()
}

#[test]
#[cfg(target_os = "linux")]
fn the_code_of_dead_functions_is_freed() {
    let mut engine = engine(Jit::Eager, Limits::default());
    // Only a major collection frees functions, so the arrays live long enough to need one.
    let script = "const kept = [];
        for (let i = 0; i < 1000; i++) Function('return ' + i)(), (kept[i % 64] = new Array(20000).fill(0))";
    engine.run("churn.js", script).unwrap();
    let (pages, compiled) = (code_pages() / 4096, engine.jit_statistics().compiled);
    assert!(compiled > 2000 && pages > 0 && pages < compiled / 2, "{pages} pages for {compiled} functions");
}

#[test]
fn an_exit_into_an_inlined_function_finds_its_registers_alive() {
    let mut engine =
        Engine::new(Options { jit: Jit::Stress, gc_stress: true, ..Options::default() }, std::io::sink());
    let script = "
        var source = [5, 6], wrong = 0;
        class Box { get first() { return source.slice()[0]; } }
        function sum(box, more) { var n = box.first, a = [1, 2], b = [3, 4], c = [7, 8], d = [9, 9]; return more[0] + n; }
        for (var i = 0; i < 400; i++) wrong += sum(new Box(), [i % 20 == 19 ? 0.5 : 0]) > 6;
        wrong";
    assert_eq!(engine.evaluate("roots.js", script).unwrap(), "0");
}

#[test]
fn code_stays_small_where_every_getter_may_lead_to_every_other() {
    let mut engine = engine(Jit::Stress, Limits::default());
    let script = "
        const classes = Array.from({ length: 8 }, () => Function('return class { get v() { return this.next.v; } }')());
        let sum = 0;
        for (let i = 0; i < 40; i++) {
            let head = { v: 1 };
            for (let link = 0; link < 3; link++) head = Object.assign(new classes[(i + link * (i >> 3)) % 7], { next: head });
            sum += head.v;
        }
        sum";
    assert_eq!(engine.evaluate("delegation.js", script).unwrap(), "40");
    let statistics = engine.jit_statistics();
    assert!(statistics.code_bytes / statistics.compiled < 500_000, "{statistics:?}");
}
