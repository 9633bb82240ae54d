// The methods skip `exec`, the flags and the species, until a script replaces them.
function use(regexp) {
  let all;
  for (let i = 0; i < 20; i++) {
    regexp.lastIndex = 0;
    all = [regexp.test('a-b-c'), 'a-b-c'.replace(regexp, '+'), 'a-b-c'.match(regexp), 'a-b-c'.search(regexp), 'a-b-c'.split(regexp)];
  }
  return all;
}
function replacing(object, key, descriptor, regexp) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  use(regexp);
  Object.defineProperty(object, key, { configurable: true, ...descriptor });
  show(use(regexp));
  if (original) Object.defineProperty(object, key, original); else delete object[key];
  show(use(regexp));
}
const dash = /-/g;
replacing(RegExp.prototype, 'exec', { value: () => null }, dash);
replacing(dash, 'exec', { value: () => null }, dash);
replacing(RegExp.prototype, 'flags', { get: () => '' }, dash);
replacing(RegExp.prototype, 'global', { get: () => false }, dash);
replacing(RegExp.prototype, Symbol.replace, { value: () => 'mine' }, dash);
replacing(RegExp, Symbol.species, { value: function () { return /b/y; } }, dash);

class Shouting extends RegExp {
  exec(text) { return super.exec(text.toUpperCase()); }
}
show(use(new Shouting('B', 'g')));
Object.freeze(dash);
show(thrown(() => dash.test('-')), thrown(() => '-'.replace(dash, '')), 'a-b'.split(dash));
