// Sends price ticks through pipelines of RxJS operators. Run after dist/bundles/rxjs.umd.js (npm rxjs 7.8.2).
function work() {
  const { Subject, BehaviorSubject, of, from, bufferCount, catchError, distinctUntilChanged, filter, groupBy, map, mergeMap,
    pairwise, reduce, scan, share, switchMap, take, withLatestFrom } = rxjs;
  const ticks = new Subject(), rate = new BehaviorSubject(1), seen = [];
  const prices = ticks.pipe(filter((tick) => !tick.stale), withLatestFrom(rate), map(([tick, by]) => ({ ...tick, price: tick.price * by })), share());
  prices.pipe(
    groupBy((tick) => tick.symbol),
    mergeMap((group) => group.pipe(pairwise(), map(([a, b]) => Math.abs(b.price - a.price)), reduce((sum, step) => sum + step, 0))),
  ).subscribe((moved) => seen.push(moved));
  prices.pipe(
    switchMap((tick) => of(tick).pipe(map(({ price, lot }) => { if (price === 77) throw new Error("halt"); return price * (lot ?? 1); }), catchError(() => of(0)))),
    distinctUntilChanged(), bufferCount(20), mergeMap((batch) => from(batch).pipe(take(3))), scan((high, value) => Math.max(high - 1, value), 0),
  ).subscribe((high) => seen.push(high));
  for (let i = 0; i < 2000; i++) {
    if (i % 100 === 0) rate.next(1 + i % 3);
    ticks.next({ symbol: "s" + i * 7 % 23, price: 50 + i * 31 % 47, ...(i % 9 ? i % 4 ? {} : { lot: 10 } : { stale: true }) });
  }
  ticks.complete();
  return seen.join();
}
