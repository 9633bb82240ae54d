show([...'a😀\ud800'].map((part) => part.length), String.raw`a\n${1}b`, String.raw({ raw: 'xyz' }, 1, 2, 3));
show(['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => 'é\u0301ﬁ\ud800'.normalize(form).length), thrown(() => ''.normalize('x')));
show('a😀'.isWellFormed(), 'a\udc00'.isWellFormed(), 'a\udc00'.toWellFormed(), thrown(() => 'a'.startsWith(/a/)));
show(['b', 'A', 'a', 'é', 'f', 'e', '_', '10', '2', 'B', 'ea'].sort((a, b) => a.localeCompare(b)), 'é'.localeCompare('e\u0301'));

// A long part shares the units of its string, and is still equal to a copy, as a value and as a key.
const plain = 'abcdefghij'.repeat(20), mixed = plain + 'Ā' + plain;
const parts = [plain.slice(10), mixed.slice(10), mixed.slice(10).slice(0, 190), mixed.slice(10).slice(100).slice(101)];
const copies = parts.map((part) => [...part].join(''));
const lengths = Object.fromEntries(copies.map((copy) => [copy, copy.length]));
show(parts.map((part, i) => part === copies[i] && lengths[part]), parts.map((part) => (part + '!').indexOf('Ā')));
