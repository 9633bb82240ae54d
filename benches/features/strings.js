// Strings, and their conversions to and from numbers.
feature("string-append", 1000, (n) => {
  const words = times(n, word);
  return () => {
    let text = "";
    for (const each of words) text += each + " ";
    return text.length + text.charCodeAt(text.length >> 1);
  };
});

feature("string-template", 1000, (n) => {
  const items = times(n, (id) => ({ id, name: word() }));
  return () => items.map(({ id, name }) => `<li id="item-${id}">${name}</li>`).join("\n").lastIndexOf("item");
});

feature("string-tagged", 1000, (n) => {
  const sql = (parts, ...values) => parts.reduce((text, part, i) => text + values[i - 1] + part);
  const names = times(n, word);
  return () => names.reduce((sum, name, i) => mix(sum, sql`select ${name} limit ${i}`.length), 0);
});

feature("string-scan", 1000, (n) => {
  const text = times(n, () => (rand(20) ? word() : "слово")).join(" ");
  return () => {
    let sum = 0, token = "";
    for (const character of text) {
      if (character !== " ") token += character;
      else { sum = mix(sum, token.length + token.charCodeAt(0)); token = ""; }
    }
    return sum;
  };
});

feature("string-methods", 300, (n) => {
  const lines = times(n, () => `  ${word()},${word()}-${word()},${rand(1000)} `);
  return () => lines.reduce((sum, line) => {
    const [name, slug, count] = line.trim().split(",");
    const title = name[0].toUpperCase() + name.slice(1) + slug.replaceAll("-", "_") + count.padStart(5, "0");
    return mix(sum, title.toLowerCase().indexOf("e") + title.startsWith("E") + title.includes("00"));
  }, 0);
});

feature("number-text", 300, (n) => {
  const values = times(n, () => rand(1e6) / 64);
  return () => values.reduce((sum, x) =>
    mix(sum, parseFloat(String(x)) + Number(x.toFixed(2)) + parseInt((x | 0).toString(16), 16)), 0);
});

feature("uri", 300, (n) => {
  const queries = times(n, () => `${word()} & ${word()}=é/${rand(100)}`);
  return () => queries.reduce((sum, query) => mix(sum, decodeURIComponent(encodeURIComponent(query)).length), 0);
});

feature("dates", 300, (n) => {
  const stamps = times(n, () => rand(2e9) * 1000);
  return () => stamps.reduce((sum, stamp) => {
    const date = new Date(new Date(stamp).toISOString());
    date.setUTCDate(date.getUTCDate() + 30);
    return mix(sum, date.getUTCFullYear() + date.getUTCMonth() + date.getDay());
  }, 0);
});

// As a printer does, which asks what it has just written.
feature("string-append-read", 1000, (n) => {
  const words = times(n, word);
  return () => {
    let text = "";
    for (const each of words) text += text.endsWith("e") ? each : " " + each;
    return text.length;
  };
});
