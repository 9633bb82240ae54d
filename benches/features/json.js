// JSON both ways. An operation is one record.
const records = (n) => times(n, (id) => ({
  id, name: word(), price: rand(1e5) / 100, tags: times(rand(4), word),
  ...(rand(2) && { owner: { login: word(), active: rand(2) === 0, bio: 'says "hi"\n' } }),
}));

feature("json-parse", 300, (n) => {
  const text = JSON.stringify(records(n));
  return () => JSON.parse(text).reduce((sum, record) => mix(sum, record.tags.length), 0);
});

feature("json-stringify", 300, (n) => {
  const all = records(n);
  return () => JSON.stringify(all).length;
});

feature("json-small", 300, (n) => {
  const all = records(n);
  return () => all.reduce((sum, record) => mix(sum, JSON.parse(JSON.stringify(record)).name.length), 0);
});

feature("json-callbacks", 100, (n) => {
  const all = records(n);
  return () => {
    const text = JSON.stringify(all, (key, value) => (key === "bio" ? undefined : value), 2);
    return text.length + JSON.parse(text, (key, value) => (key === "id" ? value + 1 : value))[n - 1].id;
  };
});
