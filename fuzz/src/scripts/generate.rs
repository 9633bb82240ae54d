//! JavaScript that is heavy on objects, in the terms of `prelude.js`.

use crate::Dice;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "m", "length"];
const KEYS: [&str; 10] = ["'a'", "'b'", "'c'", "'d'", "'m'", "'length'", "0", "1", "5", "s"];
/// The first so many objects can be replaced. The rest are prototypes.
const REPLACEABLE: usize = 6;
const OBJECTS: usize = 9;

pub(super) struct Generator<'a, 'b> {
    pub(super) dice: &'a mut Dice<'b>,
    /// How many more accessors and traps may nest.
    pub(super) depth: u8,
}

impl Generator<'_, '_> {
    pub(super) fn statement(&mut self) -> String {
        match self.dice.below(8) {
            0..4 => self.change(),
            4 => {
                let object = self.object();
                self.observation(&object)
            }
            _ => {
                let (object, turn, change) = (self.object(), self.dice.below(12), self.change());
                let seen = if self.dice.flip() { &object } else { "o[i % 6]" };
                let observation = self.observation(seen);
                format!(
                    "{{ for (var i = 0; i < 14; i++) {{ attempt(() => {observation}); if (i == {turn}) attempt(() => {change}); }} }}"
                )
            }
        }
    }

    fn object(&mut self) -> String {
        format!("o[{}]", self.dice.below(OBJECTS))
    }

    fn value(&mut self) -> String {
        match self.dice.below(8) {
            0..3 => self.dice.below(9).to_string(),
            3 => self.object(),
            // Young cells, which only their holder keeps alive.
            4 => format!("'young' + {}", self.dice.pick(&["named", "log.length"])),
            5 => self.dice.pick(&["undefined", "null", "1.5", "{ a: 7 }"]).into(),
            _ => format!("function () {{ {} }}", self.body()),
        }
    }

    /// The code of a method, accessor or trap, which may change things on its way.
    fn body(&mut self) -> String {
        let result = self.dice.below(9);
        if self.depth == 0 || self.dice.flip() {
            return format!("burn(); return {result};");
        }
        self.depth -= 1;
        let change = self.change();
        self.depth += 1;
        format!("burn(); {change}; return {result};")
    }

    fn fresh(&mut self) -> String {
        let (other, [first, second]) = (self.object(), [(); 2].map(|()| self.dice.pick(&NAMES[..5])));
        match self.dice.below(14) {
            0 | 1 => format!("{{ {first}: {}, {second}: {} }}", self.value(), self.value()),
            2 | 3 => format!("Object.create({other})"),
            4 => format!("new F({})", self.value()),
            5 => "new Derived()".into(),
            6 => format!("{{ ...{other}, {first}: 0 }}"),
            7 => format!("rest({other})"),
            8 => format!("[{}, , 3]", self.value()),
            9 => format!("JSON.parse('{{\"{first}\":1,\"1\":[],\"{second}\":{{}}}}')"),
            10 => format!(
                "{{ __proto__: {other}, get {first}() {{ {} }}, m() {{ return super.{second}; }} }}",
                self.body()
            ),
            11 => format!("(function (a) {{ return arguments; }})({}, 2)", self.value()),
            _ => {
                let trap =
                    self.dice.pick(&["get", "set", "has", "deleteProperty", "defineProperty", "ownKeys"]);
                let body = self.body();
                format!(
                    "new Proxy({other}, traced({{ {trap}(t, k, v, r) {{ (() => {{ {body} }})(); return Reflect.{trap}(t, k, v, {}); }} }}))",
                    if trap == "set" { "r" } else { "t" }
                )
            }
        }
    }

    fn change(&mut self) -> String {
        let (object, name, key) = (self.object(), self.dice.pick(&NAMES), self.dice.pick(&KEYS));
        match self.dice.below(32) {
            0..7 => format!("set.{name}({object}, {})", self.value()),
            7..9 => format!("setKeyed({object}, {key}, {})", self.value()),
            9..13 => format!("remove.{name}({object})"),
            13 => format!("delete {object}[{key}]"),
            14..21 => {
                let contents = match self.dice.below(4) {
                    0 => format!("get() {{ {} }}", self.body()),
                    1 => format!("get() {{ {} }}, set(v) {{ {} }}", self.body(), self.body()),
                    2 => format!("value: {}, writable: {}", self.value(), self.dice.flip()),
                    _ => format!("writable: {}", self.dice.flip()),
                };
                let (enumerable, configurable) = (self.dice.flip(), self.dice.below(8) < 7);
                format!(
                    "Reflect.defineProperty({object}, {key}, {{ {contents}, enumerable: {enumerable}, configurable: {configurable} }})"
                )
            }
            21..24 => {
                let parent = if self.dice.below(8) < 7 { self.object() } else { "null".into() };
                format!("Reflect.setPrototypeOf({object}, {parent})")
            }
            24..29 => format!("o[{}] = {}", self.dice.below(REPLACEABLE), self.fresh()),
            29 => format!("Object.assign({object}, {})", self.object()),
            30 => match self.dice.below(4) {
                0 => format!("F.prototype = {object}"),
                1 => format!("new Stamp({object})"),
                2 => {
                    format!("Array.prototype.{}.call({object}, 1)", self.dice.pick(&["push", "pop", "shift"]))
                }
                // Enough to make a dictionary.
                _ => format!(
                    "(x => {{ for (var k = 0; k < 70; k++) x['k' + k] = k; while (k--) delete x['k' + k]; }})({object})"
                ),
            },
            _ => format!("Object.{}({object})", self.dice.pick(&["freeze", "seal", "preventExtensions"])),
        }
    }

    fn observation(&mut self, object: &str) -> String {
        let name = self.dice.pick(&NAMES);
        match self.dice.below(20) {
            0..6 => format!("get.{name}({object})"),
            6..9 => format!("(set.{name}({object}, 4), get.{name}({object}))"),
            9 => format!("has.{name}({object})"),
            10 | 11 => format!("getKeyed({object}, {})", self.dice.pick(&KEYS)),
            12 => format!("isA({object}, {})", self.dice.pick(&["F", "Base", "Object"])),
            13 => "readGlobals()".into(),
            14 => "entries(new F(1))".into(),
            _ => {
                let read = ["invoke", "forIn", "entries", "spread", "Stamp.bump", "JSON.stringify"];
                format!("{}({object})", self.dice.pick(&read))
            }
        }
    }
}
