const N = 20000;
// A long queue keeps its order whether it is drained, used in rotation or refilled from the front.
var queue = [], i, inOrder = true;
for (i = 0; i < N; i++) queue.push({ n: i });
for (i = 0; i < N; i++) {
  var item = queue.shift();
  inOrder = inOrder && item.n === i && queue[0].n === i + 1 && queue.length === N - 1;
  queue.push({ n: N + i });
}
queue.unshift({ n: N - 2 }, { n: N - 1 });
for (i = N - 2; queue.length > 0; i++) inOrder = inOrder && queue.shift().n === i && !(queue.length in queue);
show(inOrder, i === 2 * N, queue);
