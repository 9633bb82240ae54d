//! What instances of value classes allocate, and the reclaiming of the classes.

use hidden_class_vm::{Engine, Jit, Options};

const SETUP: &str = "
    var Sized = Meta.interface('Sized', { methods: ['size'] });
    function define() {
        var Count = Meta.valueClass('Count', {
            fields: ['n'],
            implements: [Sized],
            methods: { size() { return this.n; }, next() { return Count(this.n + 1); } },
        });
        return Count;
    }
    var Count = define(), Other = define(), ring = [null, null, null, null], holder = { maybe: null };
    function count(times) {
        for (var last = Count(0), i = 0; i < times; i++) {
            ring[i & 3] = last = last.next();
            holder.maybe = i & 1 ? null : last;
        }
        return last.size();
    }
    function use(payload) {
        for (var i = 0; i < 1000; i++) {
            ring[i & 3] = (i & 1 ? Count : Other)(payload);
            if (!(ring[i & 3] instanceof Sized) || !Object.is(ring[i & 3].size(), payload)) throw 'changed';
        }
    }";

fn engine() -> Engine {
    engine_with(Jit::Off)
}

fn engine_with(jit: Jit) -> Engine {
    let mut engine = Engine::new(Options { jit, ..Options::default() }, std::io::sink());
    engine.run("setup.js", SETUP).unwrap();
    engine.run("warm.js", "count(10); use(1)").unwrap();
    engine
}

/// It includes the cells of the script itself.
fn allocated_by(engine: &mut Engine, source: &str) -> u64 {
    let before = engine.allocated_bytes();
    engine.run("test.js", source).unwrap();
    engine.allocated_bytes() - before
}

#[test]
fn ten_million_small_instances_allocate_nothing() {
    // The JIT takes a small cell for each call that it observes.
    for (jit, overhead) in [(Jit::Off, 0), (Jit::Auto, 200)] {
        let engine = &mut engine_with(jit);
        let none = allocated_by(engine, "result = count(0)");
        assert!(allocated_by(engine, "result = count(1e7)") <= none + overhead, "{jit:?}");
        assert_eq!(engine.evaluate("check.js", "result").unwrap(), "10000000");
    }
}

#[test]
fn only_payloads_of_more_than_32_bits_are_boxed() {
    let engine = &mut engine();
    let mut cost = |payload: &str| {
        engine.run("payload.js", &format!("payload = {payload}")).unwrap();
        allocated_by(engine, "use(payload)")
    };
    let none = cost("1");
    for small in ["-2147483648", "4294967295", "0.5", "-0", "NaN", "-Infinity", "true", "null", "undefined"] {
        assert_eq!(cost(small), none, "{small}");
    }
    for wide in ["0.1", "4294967297", "'text'", "ring", "Count(1)"] {
        assert_eq!(cost(wide), none + 1000 * 24, "{wide}");
    }
}

#[test]
fn dropped_classes_are_reclaimed_and_their_numbers_used_again() {
    let engine = &mut engine();
    // More classes than the value word has numbers for.
    let churn = "var kept = define()(7); for (var i = 0; i < 40000; i++) Count = define()";
    engine.run("churn.js", churn).unwrap();
    assert!(engine.memory_usage() < 32 << 20, "{}", engine.memory_usage());
    assert_eq!(engine.evaluate("check.js", "kept.next()").unwrap(), "Count(n=8)");
    engine.run("warm.js", "use(1); Count(1).next()").unwrap();
    assert_eq!(allocated_by(engine, "count(1000)"), allocated_by(engine, "count(0)"));
}

#[test]
fn classes_past_the_last_number_in_the_word_still_work() {
    let source = "
        for (var all = [], i = 0; i < 16500; i++) all.push(define());
        all.every(function (Each) { return Each(1).next() === Each(2) && Each(1) !== Count(1); })";
    assert_eq!(engine().evaluate("many.js", source).unwrap(), "true");
}
