//! A program to load, of any size. Like a bundle of packages, it runs little of what it has.

/// Its counts of classes. Each takes about 400 bytes.
pub const SIZES: [u32; 3] = [50, 500, 5000];

/// A script that has a function for each of `classes`, calls every tenth, and prints a sum.
pub fn source(classes: u32) -> String {
    const CLASS: &str = include_str!("../../../scripts/class.js");
    const USE: &str =
        "modules.reduce((sum, load, i) => i % 10 ? sum : sum + new (load())({}).add(i).total, 0)";
    let modules: String = (0..classes)
        .map(|n| format!("modules.push(() => {});\n", CLASS.replace("NUMBER", &n.to_string())))
        .collect();
    format!("const modules = [];\n{modules}(globalThis.print ?? console.log)({USE});\n")
}
