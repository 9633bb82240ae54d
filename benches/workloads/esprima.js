// Parses and tokenizes JavaScript with Esprima. Run after dist/esprima.js (npm esprima 4.0.1).
var source = "";
for (var i = 0; i < 40; i++) {
  source += `// Queue number ${i}
    class Queue${i} extends Base {
      constructor({ limit = ${i}, name }, ...rest) { super(...rest); this.items = [1, 2.5, "x", null]; }
      *drain() { for (const item of this.items) if (item && !/^a+$/i.test(item.id)) yield \`\${item.id}:${i}\`; }
    }
    function step${i}(state, action) {
      switch (action.type) { case "add": return { count: state.count + ${i} * 2, [action.key]: true }; default: break; }
      try { while (state.next) state = state.next; } catch (error) { throw new Error("lost: " + error); }
      return state.list.map((x) => x > 0 ? -x : typeof x);
    }\n`;
}
function work() {
  const seen = {};
  const tree = esprima.parseScript(source, { range: true, loc: true, comment: true }, (node) => { seen[node.type] = (seen[node.type] || 0) + 1; });
  return JSON.stringify([seen, tree.body[7], tree.comments.length, esprima.tokenize(source).length]);
}
