// Generators and async functions keep their frames across calls, exceptions and collections.
function* walk(tree) { if (tree) { yield* walk(tree.left); yield tree.value; yield* walk(tree.right); } }
var grow = (low, high) => low < high && { value: (low + high) >> 1, left: grow(low, (low + high) >> 1), right: grow(((low + high) >> 1) + 1, high) };
show([...walk(grow(0, 12))]);

function* busy(object) {
  for (var key in object) {
    try { JSON.parse('{'); } catch (error) { var made = [{ key }, String(key).repeat(2), Math.max(1, yield key, yield error.name)]; }
  }
  return made;
}
var running = busy({ a: 1, b: 2, c: 3 });
show([1, 2, 3, 4, 5, 6, 7, 8].map(sent => running.next(sent).value));

function* guarded() { try { yield 1; } catch (error) { yield error; } finally { yield 'cleanup'; } }
var g = guarded();
show(g.next(), g.throw('oops'), g.return(5), g.next(), g.next(), guarded().return(1), thrown(() => guarded().throw(new RangeError())));
var again = (function* () { again.next(); })();
show(thrown(() => again.next()), again.next(), thrown(() => g.next.call({})));

function* three() { yield 1; yield* [2]; yield 3; }
function total() { var sum = 0; for (var value of three()) sum += value; return sum; }
for (var i = 0; i < 30; i++) total();
var next = three.prototype.next;
three.prototype.next = function () { var step = next.call(this); return { done: step.done, value: step.value * 10 }; };
show(total());

var log = [];
async function step(name, value) { try { log.push(name + await value); } catch (error) { log.push(name + '!' + error); } return name; }
(async () => {
  var all = Promise.all([step('a', Promise.reject(1)), step('b', { then(resolve) { resolve(2); } }), step('c', 3)]);
  log.push('sync');
  for (var name of await all) log.push(await name);
  await (async (missing = missing) => {})().catch(error => log.push(error.name));
  show(log);
})();
var Generator = three.constructor;
show([...Generator('a', 'yield a')(4)], Generator.name, step.constructor.name, String(g));
