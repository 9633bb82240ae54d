// Transposes a score and turns it into MIDI events. Notes carry optional marks. An operation is an item of the score.
kernel("music-score", 8000, (n) => {
  const marks = {
    dotted: () => true, tie: () => true, dynamic: () => pick(["pp", "p", "mf", "ff"]), lyric: word,
    articulation: () => pick(["staccato", "accent", "tenuto"]), finger: () => 1 + rand(5),
  };
  function marked(item) {
    for (const mark of times(rand(3), () => pick(Object.keys(marks)))) item[mark] = marks[mark]();
    return item;
  }
  const pitch = () => 48 + rand(36), length = () => pick([120, 240, 480, 960]);
  const note = () => marked({ kind: "note", pitch: pitch(), length: length() });
  const score = times(n, () => pick([
    note, note, note, note, () => marked({ kind: "chord", length: length(), pitches: times(3, pitch) }),
    () => ({ kind: "rest", length: length() }), () => ({ kind: "pedal", down: rand(2) === 0 }),
    () => pick([{ kind: "tempo", bpm: 60 + rand(90) }, { kind: "bar" }, { kind: "bar", repeat: true }]),
  ])());

  function transpose(item, steps) {
    if ("pitch" in item) return { ...item, pitch: item.pitch + steps };
    return item.pitches ? { ...item, pitches: item.pitches.map((pitch) => pitch + steps) } : item;
  }
  const loudness = { pp: 30, p: 50, mf: 80, ff: 115 };
  function* perform(items) {
    let time = 0, level = loudness.mf;
    for (const item of items) {
      const { kind, length = 0, dotted, dynamic, articulation } = item, ticks = dotted ? length * 1.5 : length;
      if (dynamic) level = loudness[dynamic];
      if (item.lyric) yield { time, meta: "lyric", text: item.lyric };
      if (kind === "tempo") yield { time, meta: "tempo", value: item.bpm };
      else if (kind === "pedal") yield { time, controller: 64, value: item.down ? 127 : 0 };
      else if (kind === "note" || kind === "chord") {
        for (const key of item.pitches ?? [item.pitch]) {
          yield { time, key, velocity: articulation === "accent" ? level + 12 : level };
          if (!item.tie) yield { time: time + (articulation === "staccato" ? ticks / 2 : ticks), key, off: true };
        }
      }
      time += ticks;
    }
  }
  return () => {
    let sum = 0;
    for (const event of perform(score.map((item) => transpose(item, 3)))) {
      sum = mix(sum, event.time + (event.key ?? 0) + (event.velocity ?? event.value ?? event.text?.length ?? 0));
    }
    return sum;
  };
});
