// Spread, rest and destructuring.
const users = (n) => times(n, (id) => {
  const user = { id, name: word(), age: rand(90) };
  if (rand(2)) user.admin = true;
  if (rand(3)) user.address = { zip: rand(99999) };
  return user;
});
const rows = (n) => times(n, () => times(2 + rand(5), () => rand(1000)));

feature("spread-object", 1000, (n) => {
  const all = users(n), defaults = { theme: "dark", admin: false };
  return () => all.reduce((sum, user) => {
    const next = { ...defaults, ...user, age: user.age + 1 };
    return mix(sum, next.age + next.admin);
  }, 0);
});

feature("spread-array", 1000, (n) => {
  const all = rows(n);
  return () => all.reduce((sum, row) => mix(sum, [0, ...row, ...row].length + Math.max(...row)), 0);
});

feature("rest-object", 1000, (n) => {
  const all = users(n);
  return () => all.reduce((sum, { id, name, ...rest }) => mix(sum, id + rest.age), 0);
});

feature("rest-arguments", 1000, (n) => {
  const total = (first, ...others) => first + others.length + others[0];
  function count() { return arguments.length + arguments[1]; }
  function forward() { return count.apply(this, arguments); }
  const all = rows(n);
  return () => all.reduce((sum, row) => mix(sum, total(...row) + forward(sum, row[0], 1)), 0);
});

feature("destructuring", 1000, (n) => {
  const all = users(n);
  const split = ({ age, admin = false, address: { zip } = { zip: 0 } }) => [age + admin, zip];
  return () => {
    let sum = 0;
    for (const user of all) {
      let [a, b] = split(user);
      if (a > b) [a, b] = [b, a];
      sum = mix(sum, b - a);
    }
    return sum;
  };
});
