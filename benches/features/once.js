// Code that runs once. An operation is a function that is compiled and called; no source is seen twice.
feature("run-once", 30, (n) => {
  const body = times(n, (i) => {
    const [a, b] = [word(), word()];
    return `function f${i}(options) {
      const record = { _${a}: options.seed, $${b}: [${rand(99)}, "${b}"], size: ${rand(99)} };
      if (record.size > 50) record.large = true;
      for (const item of record.$${b}) record.size += String(item).length;
      return record._${a} + record.size;
    }
    sum = mix(sum, f${i}({ seed: sum }));`;
  }).join("\n");
  let serial = 0;
  return () => new Function("mix", `let sum = ${serial++}; ${body} return sum;`)(mix);
});

feature("eval", 30, (n) => {
  let serial = 0;
  return () => times(n, (price) => eval(`price * ${serial++} + Math.max(price, 3)`)).reduce(mix, 0);
});
