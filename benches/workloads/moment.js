// Parses, shifts and formats dates with Moment. Run after moment.js (npm moment 2.31.0).
function work() {
  const origin = moment.utc("2020-01-01T00:00:00Z"), lines = [];
  for (let i = 0; i < 200; i++) {
    const start = moment.utc(`${1 + i % 28}/${1 + i % 12}/${2000 + i % 30} ${i % 24}:15`, "D/M/YYYY H:mm");
    const due = start.clone().add(i, "days").endOf(i % 2 ? "month" : "week");
    lines.push(due.format("dddd, MMMM Do YYYY, h:mm a"), due.from(origin), due.diff(start, "hours"), due.isoWeek());
  }
  return lines.join("\n");
}
