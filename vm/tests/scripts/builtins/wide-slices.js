// A long part of a wide string stays wide, and still is the same text as a narrow one.
const narrow = "abcd 1234 ".repeat(30), part = ("’" + narrow).slice(1);
for (let i = 0; i < 3; i++) {
  print(part === narrow, new Set([part, narrow]).size, { [narrow]: "found" }[part], part < narrow);
  print(("x" + narrow).indexOf(part), ("x" + narrow).lastIndexOf(part), ("x" + narrow).split(part).length);
  print(part + "!" === narrow + "!", JSON.stringify(part) === JSON.stringify(narrow), part.toUpperCase() === narrow.toUpperCase());
  print(parseInt(part.slice(5)), parseFloat(("’-1.5e2" + narrow).slice(1)), /(\d+) $/.exec(part)[1]);
}
