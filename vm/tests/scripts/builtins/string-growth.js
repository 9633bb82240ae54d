// A text that is read between appends grows in place. Every earlier or diverging text must stay what it was.
let seed = 1;
const rand = (n) => (seed = seed * 16807 % 2147483647) % n;
const texts = [["a".repeat(200), ["a".repeat(200)]]];
for (let i = 0; i < 600; i++) {
  let [text, parts] = texts[rand(4) ? texts.length - 1 : rand(texts.length)];
  for (let appends = 1 + rand(3); appends > 0; appends--) {
    const part = rand(150) ? "é" + i : rand(2) ? "я" : text.slice(-70);
    [text, parts] = rand(40) ? [text + part, [...parts, part]] : [part + text, [part, ...parts]];
  }
  if (!text.endsWith(parts.at(-1))) print("wrong end", i);
  texts.push([text, parts]);
}
print(texts.every(([text, parts]) => text === parts.join("")), Math.max(...texts.map(([text]) => text.length)));

let text = "0123456789".repeat(30);
const read = () => text.charCodeAt(0);
text += "a", read(), text += "b", read();
const [key, tail, table] = [text, text.slice(200), { [text]: 1 }];
text += text.slice(0, 70), read(), text += text, read();
print(text.length, table[key], table[text.slice(0, 302)], tail.slice(-3), /b0123/.exec(text).index, key.length);
