"use strict";
// Whatever comes from the report reaches the page only as text nodes.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const scripts = JSON.parse(byId("scripts").textContent).map(([name, text]) => ({ name, text, sites: [] }));

// Characters that would be invisible, or reorder the text around them.
const OBEYED = /[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;
const printable = (text) => text.replace(OBEYED, (it) => `\\u{${it.charCodeAt(0).toString(16)}}`);
const numbers = new Intl.NumberFormat("en");
const count = (number, noun) => `${numbers.format(number)} ${noun}${number === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
const placeText = (at) => (at ? `${at.file}:${at.line}:${at.column}` : "an unknown place");

// A file is shown by the last part of its name, or by more parts where that is ambiguous.
const files = [...new Set(scripts.map((script) => script.name))], shortNames = new Map();
function shortName(file) {
  const tail = (name, length) => name.split(/(?<=[\\/])/).slice(-length).join("");
  for (let length = 1; !shortNames.has(file); length++) {
    const short = tail(file, length);
    if (short === file || files.every((other) => other === file || tail(other, length) !== short)) shortNames.set(file, short);
  }
  return shortNames.get(file);
}
const shortPlace = (at) => placeText(at && { ...at, file: shortName(at.file) });

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean).map((child) => (typeof child === "string" ? printable(child) : child)));
  return made;
}

function button(className, text, onclick) {
  return Object.assign(element("button", `plain ${className}`, text), { onclick });
}

const link = (at) => at && Object.assign(button("link", shortPlace(at), () => source.show(at)), { title: placeText(at) });

/** A scrolling list that has elements only for the rows in view. */
class List {
  constructor(id, height, render) {
    Object.assign(this, { box: byId(id), inner: element("div", ""), height, render, items: [] });
    this.box.append(this.inner);
    this.box.addEventListener("scroll", () => this.range() !== this.drawn && this.draw());
    new ResizeObserver(() => this.draw()).observe(this.box);
  }

  range() {
    const first = Math.max(0, Math.floor(this.box.scrollTop / this.height / 10) * 10 - 10);
    return Math.min(first, this.items.length);
  }

  draw(items = this.items) {
    this.items = items;
    this.inner.style.height = `${items.length * this.height}px`;
    this.inner.style.paddingTop = "0";
    const first = (this.drawn = this.range());
    const rows = items.slice(first, first + Math.ceil(this.box.clientHeight / this.height) + 30).map(this.render);
    for (const row of rows) row.style.height = `${this.height}px`;
    this.inner.style.paddingTop = `${first * this.height}px`;
    this.inner.replaceChildren(...rows);
  }

  /** Scrolls to a row unless it is in view. */
  reveal(index) {
    const top = index * this.height - this.box.scrollTop;
    if (index >= 0 && (top < 0 || top + this.height > this.box.clientHeight)) {
      this.box.scrollTop += top - this.box.clientHeight / 3;
    }
    this.draw();
  }
}

/** The entry that has been chosen: a site, a place that makes dictionaries, or a function. */
let chosen = null;

const source = {
  /** The most characters in a row. A minified line takes many. */
  WIDTH: 160,
  script: null,
  marked: null,
  list: new List("source", 18, (row) => source.render(row)),

  rows(script) {
    const rows = [], firstRows = [];
    script.text.split(/\r\n|[\n\r\u2028\u2029]/).forEach((text, index) => {
      const characters = [...text];
      firstRows.push(rows.length);
      for (let start = 0; start === 0 || start < characters.length; start += this.WIDTH) {
        rows.push({ line: index + 1, start, text: characters.slice(start, start + this.WIDTH).join(""), sites: [] });
      }
    });
    const rowAt = (at) => Math.min(rows.length - 1, firstRows[at.line - 1] + Math.floor((at.column - 1) / this.WIDTH));
    for (const site of script.sites) rows[rowAt(site.at)]?.sites.push(site);
    return { rows, rowAt };
  },

  open(number) {
    const script = scripts[number];
    if (!script || script === this.script) return;
    script.layout ??= this.rows(script);
    [this.script, this.marked, this.list.box.scrollTop, byId("script").value] = [script, null, 0, number];
    this.list.draw(script.layout.rows);
  },

  show(at) {
    const number = at.script ?? scripts.findIndex((script) => script.name === at.file);
    if (!scripts[number]) return;
    this.open(number);
    const index = this.script.layout.rowAt(at);
    this.marked = this.script.layout.rows[index];
    this.list.reveal(index);
    const { box } = this.list, left = ((at.column - 1) % this.WIDTH) * 7.3 + 60;
    box.scrollLeft = left < box.clientWidth - 100 ? 0 : left - box.clientWidth / 2;
  },

  render(row) {
    const characters = [...row.text], parts = [], places = new Map();
    for (const site of row.sites) places.set(site.at.column, [...(places.get(site.at.column) ?? []), site]);
    const starts = [...places.keys()].sort((a, b) => a - b).map((column) => column - 1 - row.start);
    let done = 0;
    starts.forEach((start, index) => {
      const sites = places.get(start + 1 + row.start);
      const word = characters.slice(start, starts[index + 1]).join("").match(/^[.#]?[\p{ID_Continue}$]+|^./u)?.[0] ?? "";
      const state = (sites.some((site) => site.causes.length) ? " slow" : "") + (sites.includes(chosen) ? " chosen" : "");
      // `a.b += 1` has two sites in one place, which take turns.
      const mark = button(`site${state}`, word, () => choose(sites[(sites.indexOf(chosen) + 1) % sites.length]));
      mark.title = sites.map((site) => `${site.title}: ${site.figures}`).join("\n");
      parts.push(characters.slice(done, start).join(""), mark);
      done = start + [...word].length;
    });
    const worst = row.sites.find((site) => site.causes.length);
    return element("div", `row${row === this.marked ? " chosen" : ""}`,
      element("span", "number faint", row.start ? "↪" : `${row.line}`),
      element("span", "text", ...parts, characters.slice(done).join("")),
      worst && element("span", "note faint", `${count(worst.shapes.length, "shape")}, ${worst.causes[0].kind}`));
  },
};

const tree = {
  shapes: report.shapes,
  roots: [],
  /** The chosen site's shapes, each with its accesses there; and those with their ancestors. */
  lit: new Map(),
  paths: new Set(),
  list: new List("tree", 20, (shape) => tree.render(shape)),

  // A run of only children is one branch, at one depth, and folds at its head.
  build() {
    for (const shape of this.shapes) Object.assign(shape, { children: [], below: 0, weight: shape.accesses, folded: true });
    for (const shape of this.shapes) (this.shapes[shape.parent]?.children ?? this.roots).push(shape);
    for (const shape of this.shapes) {
      const parent = (shape.parent = this.shapes[shape.parent]);
      shape.head = !parent || parent.children.length > 1;
      shape.depth = parent ? parent.depth + shape.head : 0;
    }
    for (const shape of this.shapes.slice().reverse()) {
      if (!shape.parent) continue;
      shape.parent.below += shape.below + 1;
      shape.parent.weight += shape.weight;
    }
    for (const list of [this.roots, ...this.shapes.map((shape) => shape.children)]) list.sort((a, b) => b.weight - a.weight);
  },

  draw() {
    const only = byId("only").checked && this.lit.size > 0, rows = [], pending = this.roots.slice().reverse();
    for (let shape; (shape = pending.pop()); ) {
      if (only && !this.paths.has(shape)) continue;
      rows.push(shape);
      if (shape.head && shape.folded) continue;
      for (let index = shape.children.length; index-- > 0; ) pending.push(shape.children[index]);
    }
    this.list.draw(rows);
  },

  fold(folded) {
    for (const shape of this.shapes) shape.folded = folded;
    this.draw();
  },

  light(meetings) {
    this.lit = new Map(meetings.map(({ shape, accesses }) => [this.shapes[shape], accesses]));
    this.paths = new Set();
    for (let shape of this.lit.keys()) {
      for (; shape && !this.paths.has(shape); shape = shape.parent) this.paths.add(shape);
    }
    for (const shape of this.shapes) shape.folded = !this.paths.has(shape);
    this.list.box.scrollTop = 0;
    this.draw();
    this.list.reveal(this.list.items.findIndex((shape) => this.lit.has(shape)));
  },

  /** Scrolls to the first lit shape that is below those in view, or else back to the first of all. */
  next() {
    const { items, box, height } = this.list, end = Math.floor((box.scrollTop + box.clientHeight) / height);
    const after = (from) => items.findIndex((shape, index) => index >= from && this.lit.has(shape));
    this.list.reveal(after(end) < 0 ? after(0) : after(end));
  },

  render(shape) {
    const guides = element("span", "guides"), folds = shape.head && shape.below > 0, hits = this.lit.get(shape);
    guides.style.width = `${shape.depth * 14}px`;
    const toggle = !folds ? element("span", "toggle faint", shape.head ? "•" : "+") : button("toggle", shape.folded ? "▸" : "▾", () => {
      shape.folded = !shape.folded;
      this.draw();
    });
    if (folds) Object.assign(toggle, { ariaExpanded: `${!shape.folded}`, ariaLabel: "Fold or unfold" });
    return element("div", `row ${shape.kind}${hits ? " lit" : ""}`, guides, toggle,
      element("span", "label", shape.label || '""'),
      hits && element("b", "", `×${numbers.format(hits)}`),
      link(shape.at),
      folds && shape.folded && element("span", "faint", `${count(shape.below, "shape")} below`));
  },
};

/** A sentence, with what is between backquotes as code. */
const prose = (text) => text.split(/(`[^`]*`)/).map((part, index) => (index % 2 ? element("code", "", part.slice(1, -1)) : part));

function cause(text, remedy, places) {
  return element("div", "cause", element("p", "", ...prose(text)), remedy && element("p", "faint", remedy), ...places.map(link));
}

for (const site of report.sites) {
  site.title = site.key === null ? `${site.access} by computed key` : `${site.access} ${site.key}`;
  const figures = [[site.shapes.length, "shape"], [site.hits, "hit"], [site.misses, "miss"], [site.invalidations, "invalidation"]];
  site.figures = figures.filter(([number], index) => number > 0 || index < 3).map((it) => count(...it)).join(", ");
  site.details = () => site.causes.length === 0
    ? [element("p", "", "Nothing makes this site slow.")]
    : site.causes.map((it) => cause(`${it.text}.`, it.remedy, it.places));
  scripts[site.at?.script]?.sites.push(site);
}
for (const made of report.dictionaries) {
  Object.assign(made, { title: "made dictionaries", figures: count(made.count, "object") });
  made.details = () => [cause(`Because ${made.reason}.`, "", [])];
}
for (const it of report.functions ?? []) {
  const exits = it.exits.reduce((sum, exit) => sum + exit.count, 0);
  it.title = it.name || "(unnamed)";
  it.figures = `${count(exits, "exit")}; compiled ${count(it.compiled, "time")}, given up ${count(it.discarded, "time")}`;
  it.details = () => [
    it.refusal && cause(`It is hot, but is interpreted because ${it.refusal}.`, "", []),
    ...it.exits.map((exit) => cause(`Left ${count(exit.count, "time")}, because ${exit.reason}.`, "", [exit.at])),
  ];
}

const slowSites = report.sites.filter((site) => site.causes.length > 0);
const topics = [
  ["Slow sites", slowSites],
  ["All sites", report.sites],
  ["Dictionaries", report.dictionaries],
  ...(report.functions ? [["Left compiled code", report.functions]] : []),
];

const findings = new List("findings", 46, (entry) => {
  const row = element("div", `row${entry === chosen ? " chosen" : ""}`,
    element("div", "", element("b", "", entry.title), element("span", "faint", `  ${shortPlace(entry.at)}`)),
    element("div", "faint", entry.figures));
  return Object.assign(row, { onclick: () => choose(entry) });
});

function listFindings() {
  const wanted = byId("filter").value.toLowerCase();
  const matches = (entry) => `${entry.title} ${placeText(entry.at)}`.toLowerCase().includes(wanted);
  findings.box.scrollTop = 0;
  findings.draw(topics[byId("topic").value][1].filter(matches));
}

function choose(entry) {
  chosen = entry;
  const cost = entry.cost ? `; cost ${numbers.format(entry.cost)}` : "";
  byId("detail").replaceChildren(element("div", "",
    element("h2", "", entry.title),
    element("p", "", link(entry.at), element("span", "faint", ` ${entry.figures}${cost}`)),
    ...entry.details()));
  byId("detail").scrollTop = 0;
  findings.reveal(findings.items.indexOf(entry));
  if (entry.at) source.show(entry.at);
  tree.light(entry.shapes ?? []);
}

byId("summary").append(element("span", "faint",
  `${count(report.sites.length, "site")}, ${numbers.format(slowSites.length)} slow; ${count(report.shapes.length, "shape")}.`,
  !report.complete && " There was no room to record everything.",
  report.error && element("b", "", " The script ended with an error. ", button("link", "Show it", () =>
    byId("detail").replaceChildren(...report.error.split("\n").map((line) => element("div", "row", element("code", "", line))))))));
topics.forEach(([name, entries], index) => byId("topic").add(new Option(`${name} (${numbers.format(entries.length)})`, index)));
scripts.forEach(({ name }, index) => byId("script").add(new Option(printable(name), index)));
byId("topic").onchange = byId("filter").oninput = listFindings;
byId("script").onchange = (event) => source.open(event.target.value);
byId("unfold").onclick = () => tree.fold(false);
byId("fold").onclick = () => tree.fold(true);
byId("next").onclick = () => tree.next();
byId("only").onchange = () => tree.draw();
findings.box.onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const next = findings.items[findings.items.indexOf(chosen) + step];
  if (next) choose(next);
};

// In a large tree, a site's shapes lie too far apart to be seen together.
byId("only").checked = report.shapes.length > 200;
tree.build();
tree.fold(report.shapes.length > 200);
source.open(0);
listFindings();
if (slowSites.length > 0) choose(slowSites[0]);
else byId("detail").append("No site is slow. Choose one in the source to see its shapes.");
