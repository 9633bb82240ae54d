// Styles a street map's features by their free-form tags, and places the labels that fit. An operation is a feature.
kernel("map-styles", 4000, (n) => {
  const kinds = [
    () => ({ highway: pick(["primary", "residential", "footway"]) }), () => ({ building: pick(["yes", "house"]) }),
    () => ({ amenity: pick(["cafe", "school", "bank"]) }), () => ({ waterway: "stream" }), () => ({ railway: "rail" }),
    () => ({ landuse: pick(["forest", "farmland"]) }), () => ({ place: "village", population: String(rand(5000)) }),
  ];
  const extras = {
    name: word, "name:de": word, "name:fr": word, ref: () => "A" + rand(99), source: () => "survey", bridge: () => "yes",
    tunnel: () => "yes", layer: () => String(rand(4) - 1), access: () => pick(["private", "yes"]), lanes: () => String(1 + rand(4)),
  };
  const features = times(n, (id) => {
    const tags = pick(kinds)();
    for (const key of times(rand(5), () => pick(Object.keys(extras)))) tags[key] = extras[key]();
    return { id, tags, x: rand(4096), y: rand(4096) };
  });
  const sheet = [
    { has: "highway", paint: { stroke: 0xffffff, width: 2, z: 5 } },
    { where: { highway: "primary" }, paint: { width: 6, casing: 1, stroke: 0xfcd6a4 } },
    { where: { highway: "footway" }, minZoom: 15, paint: { dash: [2, 2], width: 1 } },
    { has: "building", minZoom: 14, paint: { fill: 0xd9d0c9, z: 3 } },
    { has: "amenity", unless: { access: "private" }, paint: { icon: "dot", z: 9, fontSize: 10 } },
    { has: "waterway", paint: { z: 2, stroke: 0xaad3df, width: 3 } },
    { has: "railway", unless: { tunnel: "yes" }, paint: { dash: [8, 8], stroke: 0x707070 } },
    { where: { landuse: "forest" }, maxZoom: 16, paint: { fill: 0xadd19e, opacity: 0.5 } },
    { has: "place", paint: { fontSize: 14, z: 10 } }, { where: { bridge: "yes" }, paint: { casing: 2 } },
  ];
  const agrees = (tags, wanted) => Object.keys(wanted).every((key) => tags[key] === wanted[key]);
  function applies({ has, where, unless, minZoom = 0, maxZoom = 20 }, tags, zoom) {
    if (zoom < minZoom || zoom > maxZoom || (has && !(has in tags))) return false;
    return (!where || agrees(tags, where)) && !(unless && agrees(tags, unless));
  }
  const view = { zoom: 15, language: "de" };
  return () => {
    const taken = new Set();
    let sum = 0;
    for (const { tags, x, y } of features) {
      const style = {}, label = tags[`name:${view.language}`] ?? tags.name ?? tags.ref, cell = (x >> 7) * 32 + (y >> 7);
      for (const rule of sheet) if (applies(rule, tags, view.zoom)) Object.assign(style, rule.paint);
      if (tags.lanes && style.width) style.width += Number(tags.lanes);
      if (tags.layer) style.z = (style.z ?? 0) + 10 * Number(tags.layer);
      if (label && !taken.has(cell)) { taken.add(cell); style.text = label; }
      const ink = (style.width ?? 0) + 2 * (style.casing ?? 0) + (style.text ? style.text.length * (style.fontSize ?? 9) : 0);
      sum = mix(sum, ink + (style.fill ?? style.stroke ?? 0) + (style.z ?? 0) + (style.dash?.length ?? 0));
    }
    return sum;
  };
});
