[Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError].forEach(function (Kind) {
  var error = Kind('boom');
  show(String(error), error instanceof Kind, error instanceof Error, Object.keys(error), Kind.length);
  show(Object.getPrototypeOf(Kind) === Error, new Kind().hasOwnProperty('message'), error.stack.split('\n')[0]);
});
show(new Error('a', { cause: 0 }).cause, 'cause' in new Error('a', {}), new Error(null).message);
show([{}, { name: '', message: 'm' }, { name: 'N' }].map(function (o) { return Error.prototype.toString.call(o); }));
class Custom extends TypeError {}
show(new Custom('c') instanceof Custom, String(new Custom('c')), Object.prototype.toString.call(new Custom()));
