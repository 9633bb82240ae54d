[0, -1, 951782400000, 1709251199999, 4107542400000, -62198755200000, 253402300800000, 8.64e15, -8.64e15].forEach(
  function (time) { show(new Date(time).toISOString(), new Date(time).toUTCString()); });
var invalid = new Date(8.64e15 + 1);
show(invalid.getTime(), String(invalid), invalid.toJSON(), thrown(function () { invalid.toISOString(); }));
show(new Date(1.9).valueOf(), new Date(-0).getTime(), new Date(new Date(5)) - 2, JSON.stringify([new Date(0)]));
show(typeof Date(), typeof (new Date() + 1), Number.isInteger(Date.now()), new Date() > new Date(1e12));
show(thrown(function () { Date.prototype.getTime(); }));
