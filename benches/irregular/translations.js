// Formats messages from catalogues that fall back from region to language to English. An operation is a message.
kernel("translations", 10000, function (n) {
  var keys = times(120, function () { return word() + "." + word(); });
  var slots = ["name", "count", "file", "date", "place", "total"];
  function pattern() {
    return times(1 + rand(4), function () {
      return rand(2) ? word() + " " : pick([{ slot: pick(slots) }, { slot: pick(slots), fallback: "?" }, { upper: true, slot: "name" }]);
    });
  }
  function message() {
    var kind = rand(4);
    if (kind < 2) return { parts: pattern() };
    var forms = {};
    (kind === 2 ? ["zero", "one", "few"] : ["female", "male"]).forEach(function (form) { if (rand(3)) forms[form] = pattern(); });
    forms.other = pattern();
    return kind === 2 ? { plural: "count", forms: forms } : { select: "gender", forms: forms };
  }
  function locale(parent, share) {
    var made = Object.create(parent);
    made.messages = Object.create(parent.messages);
    keys.forEach(function (key) { if (rand(100) < share) made.messages[key] = message(); });
    if (rand(3) === 0) made.separator = ",";
    if (rand(4) === 0) made.form = function (count) { return count === 0 ? "zero" : count === 1 ? "one" : count < 5 ? "few" : "other"; };
    return made;
  }
  var english = locale({
    messages: null, separator: ".",
    form: function (count) { return count === 1 ? "one" : "other"; },
    show: function (value) { return typeof value === "number" && value > 99 ? Math.floor(value / 100) + this.separator + value % 100 : String(value); },
  }, 100);
  var languages = times(6, function () { return locale(english, 80); });
  var locales = languages.concat([english], times(10, function () { return locale(pick(languages), 10); }));
  function translate(locale, key, values) {
    var entry = locale.messages[key], text = "";
    var parts = entry.parts || entry.forms[entry.plural ? locale.form(values[entry.plural]) : values[entry.select]] || entry.forms.other;
    for (var i = 0; i < parts.length; i++) {
      var part = parts[i], shown = typeof part === "string" ? part : part.slot in values ? locale.show(values[part.slot]) : part.fallback || "";
      text += part.upper ? shown.toUpperCase() : shown;
    }
    return text;
  }
  var calls = times(n, function () {
    var values = rand(3) ? {} : { gender: pick(["female", "male"]) };
    times(rand(4), function () { var slot = pick(slots); values[slot] = slot === "count" ? rand(7) : slot === "total" ? rand(9999) : word(); });
    return { locale: pick(locales), key: pick(keys), values: values };
  });
  return function () {
    return calls.reduce(function (sum, call) { return mix(sum, translate(call.locale, call.key, call.values).length); }, 0);
  };
});
