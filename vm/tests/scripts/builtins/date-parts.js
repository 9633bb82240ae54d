// Nothing here depends on the time zone.
const iso = (time) => (Number.isNaN(+time) ? 'invalid' : new Date(time).toISOString());
const date = new Date(Date.UTC(2024, 1, 29, 23, 59, 59, 999));
show(['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'].map((part) => date['getUTC' + part]()));
show(iso(date.setUTCMilliseconds(1000)), iso(date.setUTCMonth(-1, 0)), iso(date.setUTCHours()), iso(date.setUTCFullYear(99)));
show(iso(Date.UTC(99)), iso(Date.UTC(275760, 8, 13)), iso(Date.UTC(275760, 8, 14)), new Date(-1e14).toUTCString());

const local = new Date(2021, 0, 31, 12, 5);
local.setMonth(1);
show(local.toDateString(), local.getHours(), local.toLocaleDateString(), local.toTimeString().slice(0, 12));
show([String(local), local.toUTCString(), local.toISOString(), local.toLocaleString(), '2021-03-03T12:05', '2021-03-03 12:05:00',
  'March 3, 2021 12:05 PM', '3/3/21 12:05', '2021/03/03 12:05'].map((text) => Date.parse(text) - local));
show(['2020', '2020-02', '-000001-12-31T24:00Z', '2020-01-01T00:00:00.12345+05:30', '1 Jan 2020 10:00 EST', '2-Jan-2020 GMT-0130',
  '', '2020-13-01', '2020-01-01T25:00Z', '-000000-01-01T00:00:00Z', 'soon', '2020-01-01Tx'].map((text) => iso(Date.parse(text))));

class Stamp extends Date {}
show(new Stamp(5) instanceof Stamp, new Stamp(5).getTime(), thrown(() => Date.prototype.setHours.call({}, 1)));
