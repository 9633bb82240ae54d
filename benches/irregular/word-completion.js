// Keeps a trie of search terms, whose nodes have a key for each next letter. An operation adds, forgets or completes a term.
kernel("word-completion", 5000, function (n) {
  function Trie() { this.root = { next: {} }; }
  Trie.prototype.add = function (term, source) {
    var node = this.root;
    for (var i = 0; i < term.length; i++) {
      if (!node.next) node.next = {};
      node = node.next[term[i]] || (node.next[term[i]] = {});
    }
    node.uses = (node.uses || 0) + 1;
    if (source) node.source = source;
    return node.uses;
  };
  Trie.prototype.forget = function (term) {
    return (function prune(node, depth) {
      if (depth === term.length) { delete node.uses; delete node.source; }
      else if (node.next && node.next[term[depth]] && prune(node.next[term[depth]], depth + 1)) {
        delete node.next[term[depth]];
        if (Object.keys(node.next).length === 0) delete node.next;
      }
      return !node.uses && !node.next;
    })(this.root, 0) ? 1 : 0;
  };
  Trie.prototype.complete = function (term) {
    var node = this.root, prefix = term.slice(0, 3), best = { text: "", score: 0 };
    for (var i = 0; node && i < prefix.length; i++) node = node.next && node.next[prefix[i]];
    (function walk(node, text) {
      var score = (node.uses || 0) * (node.source === "bookmark" ? 3 : 1);
      if (score > best.score) best = { text: text, score: score };
      for (var letter in node.next) walk(node.next[letter], text + letter);
    })(node || {}, prefix);
    return best.score + best.text.length;
  };
  var terms = times(1500, word);
  var steps = times(n, function () {
    var step = { action: pick(["add", "add", "complete", "complete", "complete", "forget"]), term: pick(terms) };
    if (step.action === "add" && rand(3) === 0) step.source = pick(["bookmark", "history"]);
    return step;
  });
  return function () {
    var trie = new Trie();
    return steps.reduce(function (sum, step) { return mix(sum, trie[step.action](step.term, step.source)); }, 0);
  };
});
