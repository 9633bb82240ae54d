// A large live heap: n entries of five cells each, of which random ones are replaced.
function cache(n, replaced) {
  const entry = (id) => ({ id, name: "entry " + id, position: { x: id, y: 0 }, links: [id, id + 1] });
  const entries = times(n, entry);
  return () => {
    let sum = 0;
    for (let i = 0; i < replaced; i++) {
      const at = rand(n);
      sum = mix(sum, entries[at].position.x);
      entries[at] = entry(i);
    }
    return sum;
  };
}

feature("heap-churn", 2000, (n) => cache(n, n));

// The figure is the longest time that 250 replacements took.
pauses("heap-longest-pause", 3000, (n) => cache(n, 250));
