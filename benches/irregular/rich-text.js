// Formats ranges of paragraphs, which are runs of text with attributes, and joins equal runs. An operation is a command.
kernel("rich-text", 2000, function (n) {
  var formats = {
    bold: [true], italic: [true], underline: [true], color: ["red", "blue"], size: [12, 18], link: ["home", "help"], code: [true],
  };
  var names = Object.keys(formats), has = Object.prototype.hasOwnProperty;
  function compose(base, change) {
    var result = {}, key;
    for (key in base) if (has.call(base, key)) result[key] = base[key];
    for (key in change) {
      if (change[key] === null) delete result[key];
      else result[key] = change[key];
    }
    return Object.keys(result).length ? result : undefined;
  }
  function same(a, b) {
    if (!a || !b) return a === b;
    var keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every(function (key) { return a[key] === b[key]; });
  }
  function append(runs, text, attributes) {
    var last = runs[runs.length - 1];
    if (text && last && same(last.attributes, attributes)) last.text += text;
    else if (text) runs.push(attributes ? { text: text, attributes: attributes } : { text: text });
  }
  function format(runs, command) {
    var result = [], offset = 0;
    runs.forEach(function (run) {
      var from = Math.max(command.from - offset, 0), to = Math.max(command.to - offset, 0), inside = run.text.slice(from, to);
      append(result, run.text.slice(0, from), run.attributes);
      if (inside) append(result, inside, command.clear ? undefined : compose(run.attributes, command.change));
      append(result, run.text.slice(to), run.attributes);
      offset += run.text.length;
    });
    return result;
  }
  var texts = times(n / 5, function () { return times(12, word).join(" "); });
  var commands = times(n, function () {
    var from = rand(50), command = { paragraph: rand(texts.length), from: from, to: from + 1 + rand(40) };
    if (rand(10) === 0) command.clear = true;
    else command.change = {};
    for (var i = rand(2); command.change && i >= 0; i--) { var name = pick(names); command.change[name] = rand(4) ? pick(formats[name]) : null; }
    return command;
  });
  return function () {
    var page = texts.map(function (text) { return [{ text: text }]; });
    commands.forEach(function (command) { page[command.paragraph] = format(page[command.paragraph], command); });
    return page.flat().reduce(function (sum, run) { return mix(sum, run.text.length + (run.attributes && run.attributes.bold ? 7 : 0)); }, 0);
  };
});
