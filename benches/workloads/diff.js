// Compares two versions of a text and patches one with jsdiff. Run after dist/diff.js (npm diff 7.0.0).
var words = "the tenant shall pay rent on first day of each month and keep premises in good repair".split(" ");
var before = Array.from({ length: 400 }, (_, i) => `${i}. ` + Array.from({ length: 8 }, (_, j) => words[(i * 7 + j * j) % 17]).join(" "));
var after = before.flatMap((line, i) => (i % 19 === 0 ? [] : i % 13 === 0 ? [line, "new clause " + i] : i % 7 ? [line] : [line.replace(/ \w+/, " must")]));
function work() {
  const old = before.join("\n"), next = after.join("\n"), patch = Diff.createPatch("lease.txt", old, next);
  const changes = Diff.diffWords(before.slice(0, 80).join("\n"), after.slice(0, 80).join("\n"));
  return patch + (Diff.applyPatch(old, patch) === next) + Diff.convertChangesToXML(changes);
}
