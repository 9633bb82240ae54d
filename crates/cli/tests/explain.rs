//! Runs `hcjs explain` as a user would. `.ci/page` tests the page in a browser.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

/// A folder with these files.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("explain").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    folder
}

/// The exit code, standard output and standard error.
fn hcjs(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hcjs"));
    let output =
        command.args(arguments.split(' ')).current_dir(folder).stdin(Stdio::null()).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

fn report(name: &str, script: &str, options: &str) -> Value {
    let (code, output, errors) =
        hcjs(&folder(name, &[("a.js", script)]), &format!("explain --json {options} a.js"));
    assert_eq!(code, 0, "{errors}");
    serde_json::from_str(&output).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn the_manual_s_example_gives_its_report_however_it_was_saved() {
    let manual =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/explain.md")).unwrap();
    let block = |language: &str| {
        manual.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    for script in [block("js").to_string(), format!("\u{feff}{}", block("js").replace('\n', "\r\n"))] {
        let outcome = hcjs(&folder("manual", &[("a.js", &script)]), "explain a.js");
        assert_eq!(outcome, (0, block("text").into(), String::new()));
    }
}

#[test]
fn each_cause_is_found_with_its_place() {
    let cases = [
        (
            "order",
            "function P(f) { if (f) { this.x = 1; this.y = 1 } else { this.y = 1; this.x = 1 } } [1, 0].forEach(f => read(new P(f)))",
            "`y` is added after `x` at a.js:2:43, and before it at a.js:2:63 (`x` follows at a.js:2:75)",
        ),
        (
            "optional",
            "read({ x: 1 }); read(Object.assign({ x: 1 }, { get y() { return 1 } }))",
            "Only some objects have `y`, added at a.js:2:29",
        ),
        (
            "optional",
            "const t = { x: 1, y: 1 }; delete t.y; for (let n = 0; n < 9; n++) { const o = { x: n }; if (n % 2) o.y = 1; read(o) }",
            "Only some objects have `y`, added at a.js:2:102",
        ),
        (
            "optional",
            "const t = { x: 1 }; t['y'.trim()] = 1; for (let n = 0; n < 9; n++) { const o = { x: n }; if (n % 2) o.y = 1; read(o) }",
            "Only some objects have `y`, added at a.js:2:103",
        ),
        (
            "deleted",
            "const o = { x: 1, y: 1 }; read(o); delete o.y; read(o)",
            "`y` is deleted from some objects at a.js:2:45",
        ),
        (
            "deleted",
            "const o = { x: 1, y: 1, z: 1 }; read(o); delete o.y; delete o.z; read(o)",
            "`y` and `z` are deleted from some objects at a.js:2:51",
        ),
        (
            "prototypes",
            "[1, true, Symbol()].forEach(read)",
            "The objects have 3 different prototypes: `Number` itself, `Boolean` itself and `Symbol` itself",
        ),
        (
            "prototypes",
            "[{}, Object.setPrototypeOf([], Object.prototype)].forEach(read)",
            "The objects have 2 different prototypes or classes: `Object` and `Object`",
        ),
        (
            "attributes",
            "read({ x: 1 }); read(Object.freeze({ x: 1 }))",
            "`x` is plain at a.js:2:6, but read-only, not configurable at a.js:2:29",
        ),
        (
            "prototypes",
            "class A {} function B() {} B.prototype = {}; [new A, new B, []].forEach(read)",
            "The objects have 3 different prototypes: `Array`, `A` (first at a.js:2:51) and `B` (first at a.js:2:58)",
        ),
        (
            "fresh-prototypes",
            "for (let n = 0; n < 9; n++) read(new class C {})",
            "9 separate prototypes for `C` come into use at a.js:2:38",
        ),
        (
            "unrelated",
            "read({ a: 1, b: 1, x: 1 }); read(JSON.parse('{\"c\":1,\"d\":1,\"x\":1}'))",
            "The objects have little in common: some have `a`, `b` and `x` from a.js:2:6, and others `c`, `d` and `x` from a.js:2:39",
        ),
        (
            "growth",
            "for (const key of 'ab') read({ x: 1, [key]: 1 })",
            "Each computed key that is added at a.js:2:38, such as `b`, makes another shape",
        ),
        (
            "growth",
            "const all = { a: 1 }, o = {}; read(o); for (const k in all) o[k] = 1; read(o)",
            "Each computed key that is added at a.js:2:62, such as `a`, makes another shape",
        ),
        (
            "dictionary",
            "const o = {}; for (let n = 0; n < 40; n++) o['k' + n] = 1; read(o)",
            "Objects became dictionaries at a.js:2:45, because a computed key was added to an object with 32 properties",
        ),
        (
            "invalidation",
            "class A {} const a = new A; read(a); A.prototype.x = 1; read(a)",
            "`x` is added to a prototype at a.js:2:50; the site lost an answer 1 time",
        ),
        (
            "intercepted",
            "read(new Proxy({}, {}))",
            "1 look-up reached a proxy, whose answers are never cached",
        ),
    ];
    let found = cases.map(|(kind, script, _)| {
        let report = report(kind, &format!("function read(o) {{ return o.x }}\n{script}"), "--jit=off");
        let site = items(&report["sites"]).find(|site| site["at"]["line"] == 1).unwrap();
        site["causes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["kind"], it["text"]]))
            .collect::<Vec<_>>()
    });
    for (found, (kind, _, text)) in found.iter().zip(cases) {
        assert_eq!(found, &[json!([kind, text])]);
    }
}

#[test]
fn misses_are_put_down_to_proxies_and_not_to_the_engine_s_own_ways() {
    let script = "const p = new Proxy({}, {}), heir = Object.create(p), key = 'name';
        for (let n = 0; n < 300; n++) {
            p.x = p[key], p[key] = heir[key], key in p, delete p[key];
            (() => {})[key], (() => {})[key + 's'] = 1, class { #field };
        }";
    let report = report("misses", script, "--jit=off");
    let causes = |line: u32| {
        let sites = items(&report["sites"]).filter(|site| site["at"]["line"] == line);
        sites
            .flat_map(|site| items(&site["causes"]))
            .map(|it| it["text"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(causes(3), ["300 look-ups reached a proxy, whose answers are never cached"; 6]);
    assert_eq!(causes(4), [""; 0]);
}

#[test]
fn shapes_are_counted_in_full_and_through_collections() {
    let script = "function read(o) { return o.x }
        const keep = [];
        for (let n = 0; n < 300; n++) { read({ x: 1, ['k' + n % 30]: 1 }); keep[n % 2] = 'x'.repeat(2e5) }";
    let report = report("counts", script, "--jit=off --max-heap=2M");
    let site = items(&report["sites"]).find(|site| site["key"] == "x").unwrap();
    assert_eq!(
        items(&site["shapes"]).map(|it| it["accesses"].as_u64().unwrap()).collect::<Vec<_>>(),
        [10; 30]
    );
    assert_eq!(site["hits"].as_u64().unwrap() + site["misses"].as_u64().unwrap(), 300);
    assert!(site["misses"].as_u64() > Some(60), "no shape was reclaimed: {site}");
    assert_eq!((&report["version"], &report["functions"]), (&json!(1), &Value::Null));
}

#[test]
fn a_script_that_prints_and_throws_does_so_once_and_gets_its_report() {
    let main = "print('out'); console.error('err'); [{ x: 1 }, { y: 1 }].map(require('./lib')); null.x";
    let folder = folder("throws", &[("a.js", main), ("lib.js", "module.exports = o => o.x")]);
    assert_eq!(hcjs(&folder, "build a.js -o a.hcm").0, 0);
    for file in ["a.js", "a.hcm"] {
        let (code, output, errors) = hcjs(&folder, &format!("explain {file}"));
        assert!(code == 1 && output.starts_with("out\n== Slow sites: 1 of"), "{output}");
        assert!(output.contains("lib.js:1:25  load `x`: 2 shapes"), "{output}");
        assert!(errors.starts_with("err\na.js:1:") && errors.matches("TypeError").count() == 1, "{errors}");
    }
    let (code, output, errors) = hcjs(&folder, "explain --json a.js");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert!(
        code == 1
            && errors.starts_with("out\nerr\n")
            && report["error"].as_str().unwrap().contains("TypeError")
    );
    assert!(hcjs(&folder, "explain --dot a.js").1.starts_with("digraph"));
}

#[test]
fn names_and_source_stay_text() {
    let padding = "var a=1;".repeat(5000);
    let script = format!(
        "{padding}[{{x:1,'\x1b[2J\u{9b}\u{202e}</script>':1}},{{x:1}}].map(o=>/*\x1b]0;名*/o.x);{padding}"
    );
    let folder = folder("text", &[("\x1b.js", &script)]);
    let outputs = ["--top=1", "--json", "--dot"]
        .map(|format| hcjs(&folder, &format!("explain {format} --html page.html \x1b.js")).1);
    let page = fs::read_to_string(folder.join("page.html")).unwrap();
    assert!(!outputs.iter().chain([&page]).any(|text| text.contains(['\x1b', '\u{9b}', '\u{202e}'])));
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(outputs[0].lines().all(|line| line.len() < 200) && outputs[0].contains(r"/*\u{1b}]0;名*/o.x);"));
    let report: Value = serde_json::from_str(&outputs[1]).unwrap();
    assert!(items(&report["shapes"]).any(|shape| shape["name"] == "\x1b[2J\u{9b}\u{202e}</script>"));
}

#[test]
fn mistakes_are_explained() {
    let folder =
        folder("mistakes", &[("a.js", "1"), ("script", "2"), ("bad.js", "("), ("throws.js", "throw 1")]);
    for (arguments, complaint) in [
        ("a.js missing.js", "missing.js"),
        ("bad.js", "SyntaxError"),
        ("--html a.js script", "is no page"),
        ("--html new.js a.js", "the name of a script"),
        ("--html ./script script", "is no page"),
        ("--html script throws.js script", "is no page"),
        ("--html script a.js", "is no page"),
        ("--html no/page.html a.js", "cannot write no/page.html"),
        ("--json --dot a.js", "cannot be used with"),
    ] {
        let (code, _, errors) = hcjs(&folder, &format!("explain {arguments}"));
        assert!(code != 0 && errors.contains(complaint), "{errors}");
    }
    assert_eq!(["a.js", "script"].map(|name| fs::read_to_string(folder.join(name)).unwrap()), ["1", "2"]);
}

#[test]
#[cfg(all(unix, target_arch = "x86_64"))]
fn functions_that_leave_compiled_code_are_listed_with_reasons() {
    let script = format!(
        "function read(o) {{ return o.x }}
        function twice(n) {{ return n + n }}
        function has(o) {{ return 'x' in o }}
        function huge(f) {{ if (f) {{ {} }} }}
        const [a, b] = [{{ x: 1 }}, {{ y: 1, x: 1 }}], call = Reflect.apply;
        for (let n = 0; n < 200000; n++) call(read, 0, [a]), call(twice, 0, [n]), call(has, 0, [a]), call(huge, 0, []);
        read(b); twice('s'); has(b);",
        "f();".repeat(21000)
    );
    let report = report("exits", &script, "--jit=auto");
    let function = |name: &str| items(&report["functions"]).find(|it| it["name"] == name).unwrap();
    let exit = |name| ["kind", "count"].map(|field| function(name)["exits"][0][field].clone());
    assert_eq!([exit("read"), exit("twice")], [[json!("shape"), json!(1)], [json!("type"), json!(1)]]);
    assert_eq!(exit("has"), exit("read"));
    assert_eq!(function("read")["exits"][0]["at"], json!({ "file": "a.js", "line": 1, "column": 29 }));
    assert_eq!(function("huge")["refusal"], "it is too large");
}
