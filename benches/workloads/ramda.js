// Reports on staff records with Ramda. Run after dist/ramda.js (npm ramda 0.33.1).
var staff = R.times((id) => ({
  id, team: "team " + id * 7 % 13, pay: { base: 1000 + id * 37 % 900 }, skills: R.range(id % 5, id % 9),
  ...(id % 3 ? { remote: id % 2 === 0 } : {}),
}), 500);
var report = R.pipe(
  R.filter(R.where({ id: R.gt(R.__, 10), skills: R.complement(R.isEmpty) })),
  R.map(R.pipe(R.over(R.lensPath(["pay", "base"]), R.add(50)), R.mergeDeepRight({ pay: { bonus: 0 }, remote: false }))),
  R.sortWith([R.descend(R.path(["pay", "base"])), R.ascend(R.prop("id"))]),
  R.groupBy(R.prop("team")),
  R.map(R.applySpec({
    total: R.pipe(R.map(R.path(["pay", "base"])), R.sum),
    skills: R.pipe(R.chain(R.prop("skills")), R.uniq),
    best: R.pipe(R.take(3), R.map(R.omit(["skills"]))),
  })),
);
function work() { return JSON.stringify([report(staff), R.equals(staff, R.clone(staff))]); }
