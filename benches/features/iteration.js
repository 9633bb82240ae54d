// Generators and iterators.
feature("generators", 1000, (n) => {
  function* range(end) { for (let i = 0; i < end; i++) yield i; }
  function* map(source, f) { for (const item of source) yield f(item); }
  const values = times(n, () => rand(1000));
  return () => {
    let sum = 0;
    for (const value of map(range(n), (i) => values[i])) sum = mix(sum, value);
    return sum;
  };
});

// Each tree has 31 nodes, so that the depth of `yield*` is the same at every size.
feature("generator-delegation", 310, (n) => {
  const tree = (depth) => depth && { left: tree(depth - 1), value: rand(1000), right: tree(depth - 1) };
  function* walk(node) {
    if (node.left) yield* walk(node.left);
    yield node.value;
    if (node.right) yield* walk(node.right);
  }
  const trees = times(n / 31, () => tree(5));
  return () => trees.reduce((sum, root) => [...walk(root)].reduce(mix, sum), 0);
});

feature("iterator-protocol", 1000, (n) => {
  let head = null;
  for (let i = 0; i < n; i++) head = { value: rand(1000), next: head };
  const list = {
    [Symbol.iterator]() {
      let node = head;
      return {
        next() {
          if (!node) return { value: undefined, done: true };
          const { value } = node;
          node = node.next;
          return { value, done: false };
        },
      };
    },
  };
  return () => {
    let sum = 0;
    for (const [i, value] of Array.from(list).entries()) sum = mix(sum, i + value);
    return sum;
  };
});

feature("iterator-helpers", 1000, (n) => {
  const values = times(n, () => rand(1000));
  return () => values.values().filter((x) => x & 3).map((x) => x * 2).drop(1).reduce(mix, 0);
});
