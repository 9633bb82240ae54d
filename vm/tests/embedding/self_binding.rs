//! Host objects that have properties of their own choosing.

use std::cell::Cell;
use std::rc::Rc;

use hidden_class_vm::embed::{Accessor, ClassBuilder, Context, HostClass, Result, SelfBinding, declare};

use crate::{check, engine, in_every_mode};

const SCHEMAS: [[&str; 2]; 2] = [["id", "age"], ["age", "height"]];

struct Row {
    schema: usize,
    cells: [i32; 2],
    bindings: Rc<Cell<usize>>,
}
declare!(class Row);
impl HostClass for Row {}

impl SelfBinding for Row {
    fn layout(&self) -> u64 {
        self.schema as u64
    }

    fn bind(&self, name: &str) -> Option<Accessor> {
        self.bindings.set(self.bindings.get() + 1);
        if name == "itself" {
            return Some(Accessor::new(|this: hidden_class_vm::embed::Value| this));
        }
        let column = SCHEMAS[self.schema].iter().position(|&column| column == name)?;
        let accessor = Accessor::new(move |row: &Row| row.cells[column]);
        let set = move |row: &mut Row, cell: i32| row.cells[column] = cell;
        Some(if name == "id" { accessor } else { accessor.with_setter(set) })
    }

    fn keys(&self) -> Vec<String> {
        SCHEMAS[self.schema].map(String::from).into()
    }
}

/// Gives the count of the calls of `bind`.
fn define(cx: &mut Context<'_>) -> Result<Rc<Cell<usize>>> {
    let bindings = Rc::new(Cell::new(0));
    let count = bindings.clone();
    let row = ClassBuilder::<Row>::new()
        .self_binding()
        .constructor(move |schema: usize, a: i32, b: i32| Row {
            schema,
            cells: [a, b],
            bindings: count.clone(),
        })
        .method("migrate", |row: &mut Row| row.schema = 1);
    cx.define_class(row)?;
    Ok(bindings)
}

#[test]
fn columns_are_own_properties() {
    in_every_mode(|cx| {
        define(cx)?;
        cx.eval::<()>("", "class Person extends Row { get next() { return this.age + 1 } }")?;
        let row = cx.eval("", "var row = new Person(0, 7, 30); row")?;
        check(
            cx,
            &[
                (
                    "[row.id, row['age'], row.height, row.next, 'age' in row, 'height' in row]",
                    "7,30,,31,true,false",
                ),
                ("[row instanceof Person, row instanceof Row, Object.hasOwn(row, 'id')]", "true,true,true"),
                (
                    "(row.age++, row.id = 0, row.note = 'x', JSON.stringify(row))",
                    r#"{"id":7,"age":31,"note":"x"}"#,
                ),
                ("row.itself === row", "true"),
                ("[delete row.age, delete row.note, Object.keys(row)]", "false,true,id,age"),
                ("[Reflect.defineProperty(row, 'age', {}), Reflect.preventExtensions(row)]", "false,false"),
                ("row.age = 'old'", "TypeError: Expected a number, and got 'old'"),
                ("(row.migrate(), [row.id, row.age, row.height])", ",7,31"),
            ],
        );
        assert_eq!(cx.property("height").get::<i32>(cx, &row)?, 31);
        Ok(())
    });
}

#[test]
fn each_name_is_bound_once_for_each_layout() {
    let mut engine = engine();
    let cx = &mut engine.context();
    let bindings = define(cx).unwrap();
    for _ in 0..2 {
        let source = "{ let sum = 0; for (let i = 0; i < 100; i++) {
            const row = new Row(i & 1, 1, 2); sum += row.age + (row.id ?? 0) } sum }";
        assert_eq!((cx.eval::<i32>("", source).unwrap(), bindings.get()), (200, 4));
        cx.collect_garbage().unwrap();
    }
}
