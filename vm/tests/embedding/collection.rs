//! What handles keep alive, and when the host's data is dropped.
//!
//! The native stack is scanned conservatively, so a few dead objects may be kept.

use std::cell::RefCell;
use std::rc::Rc;

use hidden_class_vm::Stop;
use hidden_class_vm::embed::{ClassBuilder, Context, HostClass, Result, Value, Visitor, declare};

use crate::{check, engine, in_every_mode, message};

/// Its count is that of the nodes and closures that live, and one.
type Census = Rc<()>;
const STRAYS: usize = 3;

struct Node {
    next: Rc<RefCell<Value>>,
    _census: Census,
}
declare!(class Node);

impl HostClass for Node {
    fn trace(&self, visitor: &mut Visitor<'_>) {
        visitor.visit(&self.next.borrow());
    }
}

struct Leaf {
    node: Node,
}
declare!(class Leaf extends Node as node);
impl HostClass for Leaf {}

fn define(cx: &mut Context<'_>) -> Result<Census> {
    let census = Census::default();
    let weak = Rc::downgrade(&census);
    let new = move || Node { next: Rc::default(), _census: weak.upgrade().unwrap() };
    let node = ClassBuilder::<Node>::new().constructor(new.clone()).mutable_field(
        "next",
        |node: &Node| node.next.borrow().clone(),
        |node: &Node, next: Value| drop(node.next.replace(next)),
    );
    cx.define_class(node)?;
    cx.define_class(ClassBuilder::<Leaf>::new().constructor(move || Leaf { node: new() }))?;
    Ok(census)
}

#[test]
fn handles_hold_their_values_across_collections() {
    in_every_mode(|cx| {
        let make = |n| cx.eval("", &format!("({{ text: 'number ' + {n} }})"));
        let mut held =
            (0..600).map(make).collect::<Result<Vec<Value>>>()?.into_iter().enumerate().collect::<Vec<_>>();
        held.retain(|(n, _)| n % 3 == 0);
        cx.collect_garbage()?;
        cx.eval::<()>("", "for (let i = 0; i < 1000; i++) ({ text: 'litter ' + i })")?;
        for (n, object) in &held {
            assert_eq!(cx.get::<String>(object, "text")?, format!("number {n}"));
        }
        Ok(())
    });
}

#[test]
fn data_is_dropped_with_its_object_even_in_a_cycle() {
    in_every_mode(|cx| {
        let census = define(cx)?;
        let source = "function ring(Class) {
                const a = new Class(), b = new Class(); a.next = { b }; b.next = () => a; return a }
            for (let i = 0; i < 50; i++) ring(Node), ring(Leaf);
            var kept = ring(Node); ring(Leaf)";
        let held: Value = cx.eval("", source)?;
        cx.collect_garbage()?;
        assert!((5..=5 + 2 * STRAYS).contains(&Rc::strong_count(&census)));
        cx.set_global("held", held)?;
        check(cx, &[("[kept, held].map((a) => a.next.b.next() === a)", "true,true")]);
        Ok(())
    });
}

#[test]
fn garbage_goes_unasked_and_the_rest_with_the_engine() {
    let mut engine = engine();
    let cx = &mut engine.context();
    let census = define(cx).unwrap();
    cx.eval::<()>("", "for (let i = 0; i < 300000; i++) { const n = new Node(); n.next = n }").unwrap();
    assert!(Rc::strong_count(&census) < 150_000);
    for _ in 0..100 {
        let census = census.clone();
        cx.function("count", move || Rc::strong_count(&census)).unwrap();
    }
    cx.eval::<()>("", "var kept = new Node()").unwrap();
    cx.collect_garbage().unwrap();
    assert!((2..=2 + STRAYS).contains(&Rc::strong_count(&census)));
    drop(engine);
    assert_eq!(Rc::strong_count(&census), 1);
}

#[test]
fn a_handle_that_outlives_the_object_that_listed_it_gives_an_error() {
    let mut engine = engine();
    let cx = &mut engine.context();
    let _census = define(cx).unwrap();
    let mut take = |_| {
        let node = cx.eval("", "Object.assign(new Node(), { next: { x: 1 } })").unwrap();
        cx.borrow(&node, |node: &Node| (node.next.clone(), node.next.borrow().clone())).unwrap()
    };
    let (shared, cloned): (Vec<_>, Vec<_>) = (0..20).map(&mut take).unzip();
    let cloned: Vec<_> = cloned.into_iter().take(10).collect();
    cx.collect_garbage().unwrap();
    assert!(cloned.iter().all(|value| cx.get::<i32>(value, "x").unwrap() == 1));
    assert_eq!(
        message(cx.get::<i32>(&shared[10].borrow(), "x")),
        "TypeError: The value was collected with the host object whose `trace` listed it"
    );
}

struct Fragile {
    in_trace: bool,
}
declare!(class Fragile);

impl HostClass for Fragile {
    fn trace(&self, _: &mut Visitor<'_>) {
        assert!(!self.in_trace, "in trace");
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        assert!(self.in_trace, "in drop");
    }
}

#[test]
fn a_panic_in_trace_or_drop_leaves_the_engine_whole() {
    for (in_trace, text) in [(true, "in trace"), (false, "in drop")] {
        let mut engine = engine();
        let cx = &mut engine.context();
        cx.define_class(ClassBuilder::<Fragile>::new()).unwrap();
        let kept = cx.value("kept").unwrap();
        (0..3).for_each(|_| drop(cx.value(Fragile { in_trace })));
        assert_eq!(cx.collect_garbage().unwrap_err().stop(), Some(&Stop::Panicked(text.into())));
        assert_eq!(cx.convert::<String>(&kept).unwrap(), "kept");
        check(cx, &[("6 * 7", "42")]);
        (0..2).for_each(|_| drop(cx.value(Fragile { in_trace })));
    }
}
