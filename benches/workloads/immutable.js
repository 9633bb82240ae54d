// Updates a store of tasks with Immutable.js. Run after dist/immutable.js (npm immutable 5.2.1).
var Task = Immutable.Record({ id: 0, owner: "", done: false, tags: Immutable.Set() });
function work() {
  let seed = 7, state = Immutable.fromJS({ tasks: {}, log: [] });
  const rand = (n) => (seed = seed * 16807 % 2147483647) % n;
  for (let id = 0; id < 1200; id++) {
    const path = ["tasks", "t" + rand(400)];
    if (!state.hasIn(path)) state = state.setIn(path, Task({ id, owner: "user " + rand(20) }));
    else if (rand(5) === 0) state = state.deleteIn(path);
    else state = state.updateIn(path, (task) => task.merge({ done: !task.done, tags: task.tags.add(rand(6)) }));
    state = state.update("log", (log) => log.push(id));
  }
  const open = state.get("tasks").valueSeq().filter((task) => !task.done).sortBy((task) => task.id);
  return JSON.stringify([open.groupBy((task) => task.owner).toJS(), state.get("log").size]);
}
