// Renders elements with varied attributes, and finds what changed since the last frame. An operation is a row.
kernel("virtual-dom", 2000, (n) => {
  const h = (tag, props, ...children) => ({ tag, props: props ?? {}, children });
  const views = [
    (item) => h("a", { href: item.name, title: item.name, tabIndex: item.count }, item.name),
    (item) => h("input", { type: "checkbox", checked: item.done, name: item.name }),
    (item) => h("img", { src: item.name, width: item.count, height: 20, alt: "" }),
    (item) => h("button", item.done ? { disabled: true, className: "off" } : { className: "on" }, "Go"),
    (item) => h("span", null, h("b", { id: item.id }, item.count), item.name),
    (item) => h("label", { htmlFor: item.id, ...item.extra }, item.name),
    (item) => h("progress", { max: 9, value: item.count, ...item.extra }),
  ];
  const row = (item) => h("li", { key: item.id, className: item.done ? "done" : "open" }, ...item.views.map((view) => view(item)));
  function diff(old, next, patches) {
    if (typeof old !== "object" || typeof next !== "object" || old.tag !== next.tag) {
      if (old !== next) patches.push({ op: "replace", node: next });
      return;
    }
    for (const name in next.props) {
      if (old.props[name] !== next.props[name]) patches.push({ op: "set", name, value: next.props[name] });
    }
    for (const name in old.props) if (!(name in next.props)) patches.push({ op: "remove", name });
    for (let i = 0; i < next.children.length; i++) diff(old.children[i], next.children[i], patches);
  }
  const items = times(n, (id) => ({
    id, name: word(), count: rand(9), done: false, views: times(3, () => pick(views)),
    extra: { [pick(["role", "lang", "dir", "hidden", "style"])]: "x" },
  }));
  const shown = items.map(row);
  return () => {
    const patches = [];
    items.forEach((item, i) => {
      if (rand(4) === 0) { item.done = !item.done; item.count = rand(9); }
      const next = row(item);
      diff(shown[i], next, patches);
      shown[i] = next;
    });
    return patches.reduce((sum, patch) => mix(sum, patch.op.length + (patch.name?.length ?? 0)), 0);
  };
});
