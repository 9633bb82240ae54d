show(/(a)(x)?(?<last>b)/.exec('cab'), /a/.exec('b'), /(?<n>a)(b)?/d.exec('ca').indices);
show(String(new RegExp('a/b\n[/]', 'yig')), new RegExp('').source, RegExp(/a/g, 'm').flags, RegExp.prototype.source);
show(['(', 'a**', '(?<a>.)(?<a>.)', '[b-a]'].map((source) => thrown(() => RegExp(source))), thrown(() => RegExp('', 'gg')));

const sticky = /a|b?/y;
sticky.lastIndex = 1;
show(sticky.exec('xab'), sticky.exec('xab'), sticky.exec('xab'), sticky.exec('xa'), sticky.lastIndex);
show(/\1a/y.test('\x01a'), /\1|/y.exec('\x01')[0], /\ud83d\ude00/.test('😀'), /^.$/.test('😀'), /^.$/u.test('😀'));
show(['i', 'iu'].map((flags) => ['[a-z]', '[^k]', '[\\x80-\\uffff]', 'σ', 'µ'].map((atom) => 'kK\u212aſςΜ'.match(RegExp(atom, 'g' + flags)))));

show('a1b22'.match(/\d+/g), 'ab'.match(/x/g), '😀é'.match(/(?:)/gu).length, 'a.b'.search('\\.'), 'ab'.search(/b/y));
show([...'a1b22'.matchAll(/\d(\d)?/g)], thrown(() => 'a'.matchAll(/a/)), thrown(() => 'a'.replaceAll(/a/, '')));
show('a, b,c'.split(/, ?/), 'a1b'.split(/(\d)|(x)/), 'abc'.split(/(?:)/, 2), ''.split(/x/), ''.split(/x?/), 'ab'.split(/a*?/));
show('abc'.replace(/(?<b>b)/, "[$$ $& $` $' $1 $01 $10 $2 $0 $<b> $<c> $<]"), 'aa'.replace(/x*/g, '-'), 'aba'.replace(/a/gy, ''));
show('a1b2'.replace(/(?<d>\d)(x)?/g, (...all) => describe(all)));
// The function's own searches must not disturb the one that called it.
const word = /(\w)(\w)/g;
show('ab cd'.replace(word, (all, a, b) => 'xy'.replace(word, '$2$1') + b + a));

// A long text may go to an automaton, which must find the same as the backtracker does in a short one.
for (const pattern of [/(a|ab)(c|bcd)(d*)/, /(?:(a)|b)+/, /(\w+?)(?=c)/, /(a*)*b/, /É\b/i, /d$/m, /(b)\1|\s+/]) {
  for (const text of ['abcd\n', 'abbéa', 'ab Ācd']) {
    show(JSON.stringify([text, text + '.'.repeat(30000)].map((subject) => pattern.exec(subject))));
  }
}
