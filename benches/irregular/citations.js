// Formats a bibliography of 8 kinds of source, whose fields may be missing or come from a parent. An operation is a reference.
kernel("citations", 2500, function (n) {
  var layouts = {
    article: ["title", "journal", "volume", "issue", "pages", "doi"], book: ["title", "edition", "series", "city", "publisher", "isbn"],
    chapter: ["title", "booktitle", "pages", "city", "publisher"], thesis: ["title", "degree", "school", "url"],
    paper: ["title", "booktitle", "venue", "pages", "doi"], report: ["title", "number", "institution", "url"],
    website: ["title", "site", "url", "accessed"], patent: ["title", "country", "number", "holder"],
  };
  var prefixes = { volume: "vol. ", issue: "no. ", pages: "pp. ", doi: "doi:", booktitle: "In ", accessed: "seen " };
  function person() {
    if (rand(10) === 0) return { literal: word() };
    var name = rand(2) ? { family: word(), given: word() } : { given: word(), family: word() };
    if (rand(8) === 0) name.particle = "van";
    if (rand(12) === 0) name.suffix = "Jr.";
    return name;
  }
  var books = [], library = times(n, function (i) {
    var entry = { id: "ref" + i, type: pick(Object.keys(layouts)) }, fields = layouts[entry.type].slice();
    while (fields.length) {
      var field = fields.splice(rand(3) ? 0 : rand(fields.length), 1)[0];
      if (field === "title" || rand(4)) entry[field] = word();
    }
    if (rand(10)) entry[rand(6) ? "author" : "editor"] = times(1 + rand(4), person);
    if (rand(8)) entry.year = 1980 + rand(45);
    if (entry.type === "book") books.push(entry);
    else if (entry.type === "chapter" && books.length) entry.parent = pick(books);
    return entry;
  });
  function lookUp(entry, field) {
    if (entry.hasOwnProperty(field)) return entry[field];
    return entry.parent && entry.parent[field === "booktitle" ? "title" : field];
  }
  function formatName(name) {
    if (name.literal) return name.literal;
    return (name.particle ? name.particle + " " : "") + name.family + ", " + name.given.charAt(0) + "." + (name.suffix || "");
  }
  function format(entry, seen) {
    var people = entry.author || lookUp(entry, "editor") || [], year = lookUp(entry, "year") || "n.d.";
    var first = people.length ? people[0].family || people[0].literal : "Anon", years = seen[first] || (seen[first] = {});
    years[year] = (years[year] || 0) + 1;
    var names = people.length > 3 ? formatName(people[0]) + " et al." : people.map(formatName).join(" & ");
    var parts = [names + (entry.editor ? " (ed.)" : ""), year + (years[year] > 1 ? "-" + years[year] : "")];
    layouts[entry.type].forEach(function (field) {
      var value = lookUp(entry, field);
      if (value) parts.push((prefixes[field] || "") + value);
    });
    return parts.join(". ");
  }
  return function () { var seen = Object.create(null); return library.reduce(function (sum, entry) { return mix(sum, format(entry, seen).length); }, 0); };
});
