// Regular expressions. An operation is one line of a log.
const lines = (n) => times(n, () =>
  `2024-0${1 + rand(9)}-1${rand(9)} ${pick(["GET", "POST"])} /${word()}/${word()}?id=${rand(1e4)} <${word()}@${word()}.org>`);

feature("regexp-test", 300, (n) => {
  const all = lines(n);
  return () => all.filter((line) => /^\S+ post /i.test(line) || /\b[a-f]\w*@\w+\.org/.test(line)).length;
});

feature("regexp-groups", 300, (n) => {
  const all = lines(n);
  return () => all.reduce((sum, line) => {
    const { month, path } = line.match(/^(?<year>\d{4})-(?<month>\d\d)-\d\d (?:GET|POST) (?<path>[^?]*)/).groups;
    return mix(sum, +month + path.length);
  }, 0);
});

feature("regexp-replace", 300, (n) => {
  const all = lines(n), entities = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };
  return () => all.reduce((sum, line) =>
    mix(sum, line.replace(/[<>&]/g, (c) => entities[c]).replace(/(\d+)-(\d+)-(\d+)/, "$3.$2.$1").length), 0);
});

feature("regexp-tokens", 100, (n) => {
  const text = lines(n).join("\n"), token = /\s+|(\d+)|([a-z]\w*)|(.)/iy;
  return () => {
    let sum = text.split(/\s*\n\s*/).length;
    for (let match; (match = token.exec(text)); ) sum = mix(sum, match[1] ? 1 : match[2] ? 2 : 3);
    for (const match of text.matchAll(/id=(\d+)/g)) sum = mix(sum, match.index);
    return sum;
  };
});

feature("regexp-compile", 30, (n) => {
  let serial = 0;
  return () => times(n, word).filter((name) => new RegExp(`^/${name}/([^/]+)/(?:${serial++}|\\d+)$`).test(`/${name}/x/1`)).length;
});
