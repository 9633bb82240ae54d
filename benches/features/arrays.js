// Arrays and sorting. A sort's time per element may grow with the logarithm of the size.
feature("sort-numbers", 500, (n) => {
  const values = times(n, () => rand(1e6));
  return () => values.slice().sort((a, b) => a - b).reduce(mix, 0);
});

feature("sort-strings", 500, (n) => {
  const words = times(n, word);
  return () => hash(words.slice().sort()[n >> 1]);
});

feature("sort-records", 500, (n) => {
  const people = times(n, (id) => ({ id, age: rand(60), name: word() }));
  const byAgeThenName = (a, b) => a.age - b.age || (a.name < b.name ? -1 : a.name > b.name ? 1 : 0);
  return () => people.toSorted(byAgeThenName).reduce((sum, person) => mix(sum, person.id), 0);
});

feature("array-callbacks", 1000, (n) => {
  const values = times(n, () => rand(1000));
  return () => values.map((x) => x * 3).filter((x) => x & 1).reduce(mix, 0) + values.findIndex((x) => x < 0);
});

feature("array-queue", 1000, (n) => () => {
  const queue = [];
  let sum = 0;
  for (let i = 0; i < n >> 4; i++) queue.push(i);
  for (let i = 0; i < n; i++) {
    queue.push(i);
    sum = mix(sum, rand(4) ? queue.shift() : queue.pop());
  }
  return sum;
});

feature("array-edits", 300, (n) => {
  const rows = times(n, () => times(4 + rand(8), () => rand(20)));
  return () => rows.reduce((sum, row) => {
    const copy = row.slice(1).concat(row, 7);
    copy.splice(2, 1, 5, 6);
    copy.unshift(1);
    return mix(sum, copy.reverse().indexOf(5) + copy.includes(19) + [row, copy].flat().length);
  }, 0);
});

feature("array-grid", 1000, (n) => () => {
  const grid = Array.from({ length: n / 50 }, () => new Array(50).fill(1));
  for (let y = 1; y < grid.length; y++) {
    for (let x = 1; x < 50; x++) grid[y][x] = (grid[y - 1][x] + grid[y][x - 1]) % 9973;
  }
  return grid.at(-1).at(-1);
});

feature("array-frozen", 1000, (n) => {
  const table = Object.freeze(times(50, () => rand(20))), order = times(n, () => rand(50));
  return () => order.reduce((sum, i) => mix(sum, table[i] + table.indexOf(table[i & 7])), 0);
});
