//! Functions that compute: operators, loops, calls and handlers, on values whose types change once they are hot.

use crate::Dice;

const VARIABLES: [&str; 5] = ["x", "y", "p", "q", "shared"];
const BINARY: [&str; 24] = [
    "+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", ">=", "==", "!=", "===",
    "!==", "&&", "||", "??", "-",
];
const NUMBERS: [&str; 12] =
    ["0", "1", "2", "3", "(-1)", "31", "65536", "2147483647", "(-2147483648)", "0.5", "(-0)", "1e10"];
const OTHERS: [&str; 12] =
    ["NaN", "Infinity", "undefined", "null", "true", "false", "''", "'7'", "'a'", "4294967295", "box", "F"];

/// With the keyword that suspends the function being written, or none.
struct Writer<'a, 'b>(&'a mut Dice<'b>, &'static str);

/// A block that defines a function, calls it until it is hot, and goes on with other arguments.
pub(super) fn statement(dice: &mut Dice<'_>) -> String {
    let (kind, suspend, driver) = dice.pick(&[
        ("function", "", ""),
        ("function", "", ""),
        ("function*", "yield", "drain"),
        ("function*", "yield", "pump"),
        ("async function", "await", "settle"),
    ]);
    let mut writer = Writer(dice, "");
    let helper = writer.expression(2, false);
    writer.1 = suspend;
    let body = writer.block(2, true);
    let [x, y] = [(); 2].map(|()| {
        writer.0.pick(&["i", "i", "i - 9", "i / 4", "i * 1e9", "i % 3 ? i : 0.5", "box", "'' + i"])
    });
    let [late_x, late_y] = [(); 2].map(|()| writer.constant());
    format!(
        "{{ var shared = 1, items = [1, 2, 3], box = {{ u: 1, v: 2.5, valueOf() {{ return items.length; }} }};
  function help(x, y) {{ var p = y, q = 2; return {helper}; }}
  var crowd = mixed();
  {kind} f(x, y) {{ var p = 0, q = 1, turns = 0, one = crowd[i % crowd.length]; {body} return exact(p) + exact(q) + exact(x); }}
  for (var i = 0; i < 24; i++) attempt(() => {driver}(i % 8 == 7 ? f({late_x}, {late_y}) : f({x}, {y})));
  return exact(shared) + exact(box.u) + exact(items[0]) + items.length; }}"
    )
}

impl Writer<'_, '_> {
    fn constant(&mut self) -> &'static str {
        if self.0.below(4) == 3 { self.0.pick(&OTHERS) } else { self.0.pick(&NUMBERS) }
    }

    fn expression(&mut self, depth: u8, calls: bool) -> String {
        if depth == 0 {
            return if self.0.below(3) == 2 { self.constant() } else { self.0.pick(&VARIABLES) }.into();
        }
        let (kind, a) = (self.0.below(24), self.expression(depth - 1, calls));
        let mut other = || {
            let depth = self.0.below(depth.into()) as u8;
            self.expression(depth, calls)
        };
        let b = other();
        match kind {
            0..9 => format!("({a} {} {b})", self.0.pick(&BINARY)),
            9 => format!("({} {a})", self.0.pick(&["-", "+", "~", "!", "typeof"])),
            10 => format!("({a} ? {b} : {})", other()),
            11 => format!("Math.{}({a})", self.0.pick(&["abs", "floor", "ceil", "sqrt"])),
            12 => format!("Math.{}({a}, {b})", self.0.pick(&["min", "max", "imul"])),
            13 => format!("items[{a}]"),
            14 => format!("{}.{}", self.0.pick(&["box", "x", "items"]), self.0.pick(&["u", "v", "length"])),
            15 => {
                format!("(typeof {a} === '{}')", self.0.pick(&["number", "object", "function", "undefined"]))
            }
            16 => match self.0.below(5) {
                0 => format!("new F({a}).a"),
                1 => format!("({{ u: {a}, v: {b} }}).v"),
                2 => format!("[{a}, {b}][1]"),
                3 => format!("'text'.charCodeAt({a})"),
                _ => format!("({a} instanceof F)"),
            },
            _ if !calls => a,
            17 => format!("help({a}{})", if self.0.flip() { format!(", {b}") } else { String::new() }),
            18 => format!("help.call(null, {a}, {b})"),
            19 if !self.1.is_empty() => format!("({} {a})", self.1),
            21 => format!("one[{}]", self.0.pick(&["'u'", "'w'", "'uvw'[i % 3]", "s", "x"])),
            22 => match self.0.below(5) {
                0 => format!("Array.isArray({a})"),
                1 => "('uvw'[i % 3] in one)".into(),
                2 => format!("((...rest) => rest.length + rest[1])({a}, {b})"),
                3 => format!("(function () {{ return arguments[1]; }})({a}, {b})"),
                _ => format!("(([first]) => first)([{a}, {b}])"),
            },
            20 => self.0.pick(&["one.u", "one.v", "one.w", "('w' in one)", "one.m()"]).into(),
            _ => format!("(z => z + help(z, 1))({a})"),
        }
    }

    fn block(&mut self, depth: u8, returns: bool) -> String {
        (0..=self.0.below(3)).map(|_| self.action(depth, returns) + " ").collect()
    }

    fn action(&mut self, depth: u8, returns: bool) -> String {
        let (variable, value) = (self.0.pick(&VARIABLES), self.expression(2, true));
        if self.0.below(5) == 0 {
            return match self.0.below(6) {
                4 => format!("one['uvwz'[i % 4]] = short({value});"),
                5 => "for (one of mixed()) one.z = one.u;".into(),
                0 => format!("{variable} = short({} {value});", self.1),
                1 => format!(
                    "for (one of crowd) {{ q = short(q + one.u + one.v); one.v = short({value}); p = one.w; }}"
                ),
                2 => format!("if (i == {}) Object.getPrototypeOf(one).w = 5;", self.0.below(24)),
                _ => format!("one.u = short({value}); one.w = one.v;"),
            };
        }
        match self.0.below(if depth == 0 { 9 } else { 16 }) {
            0..3 => format!("{variable} = short({value});"),
            3 => format!("{variable} {}= {value};", self.0.pick(&["-", "*", "^", ">>>"])),
            4 => format!("{variable}{};", self.0.pick(&["++", "--"])),
            5 => format!("box.{} = short({value});", self.0.pick(&["u", "v", "w"])),
            6 => format!("items[{variable} & 7] = short({value});"),
            7 => format!("if (items.push(short({value})) > 9) items.length = 2;"),
            8 if returns && self.0.flip() => format!("if ({value}) return exact({variable});"),
            8 => format!("if ({value}) throw 'thrown';"),
            9 | 10 => format!(
                "if ({value}) {{ {} }} else {{ {} }}",
                self.block(depth - 1, returns),
                self.block(depth - 1, returns)
            ),
            kind @ 11..15 => {
                let head = [
                    "for (var k = 0; k < 4; k++)",
                    "for (let j of items)",
                    "for (var k in box)",
                    "while (p < 9)",
                ];
                format!(
                    "{} {{ if (turns++ > 12) break; {} }}",
                    head[kind - 11],
                    self.block(depth - 1, returns)
                )
            }
            _ => {
                let clause = self.0.pick(&["catch (e)", "finally"]);
                format!(
                    "try {{ {} }} {clause} {{ {} }}",
                    self.block(depth - 1, returns),
                    self.block(depth - 1, returns)
                )
            }
        }
    }
}
