// Expands repeating appointments over four weeks, with exceptions, into agendas and reminders. An operation is an appointment.
kernel("calendar", 1200, (n) => {
  const people = times(30, word);
  const details = {
    room: () => pick(["attic", "garden", "library"]), link: word, notes: word, transparent: () => true, travel: () => 15 * (1 + rand(3)),
    alarms: () => times(1 + rand(2), () => pick([{ before: 10 }, { before: 60, email: true }, { at: 480 }])),
    guests: () => Object.fromEntries(times(1 + rand(3), () => [pick(people), pick(["yes", "no", "maybe"])])),
  };
  const appointments = times(n, () => {
    const item = { title: word(), owner: pick(people), day: rand(14), ...(rand(6) ? { start: 480 + 30 * rand(18), minutes: 30 * (1 + rand(3)) } : { allDay: true }) };
    for (const key of times(rand(4), () => pick(Object.keys(details)))) item[key] = details[key]();
    if (rand(3)) {
      item.repeat = { ...pick([{ every: 1 }, { every: 7 }, { every: 14 }, { weekdays: [0, 2, 4] }]), ...pick([{}, { count: 2 + rand(6) }, { until: 14 + rand(14) }]) };
      for (const day of times(rand(4), () => rand(28))) {
        (item.exceptions ??= {})[day] = pick([{ cancelled: true }, { room: "cellar" }, { start: 600, minutes: 45, allDay: false }, { title: word(), notes: word() }]);
      }
    }
    return item;
  });

  function occurrences(item, lastDay) {
    if (!item.repeat) return [item];
    const { every = 1, weekdays, count = Infinity, until = lastDay } = item.repeat, found = [];
    for (let day = item.day; day <= Math.min(until, lastDay) && found.length < count; day += every) {
      if (weekdays && !weekdays.includes(day % 7)) continue;
      found.push(Object.assign(Object.create(item), { day }, item.exceptions?.[day]));
    }
    return found.filter((each) => !each.cancelled);
  }
  const span = (event) => (event.allDay ? [0, 1440] : [event.start - (event.travel ?? 0), event.start + event.minutes]);
  return () => {
    const days = times(28, () => ({ busy: {}, rooms: {} }));
    let sum = 0;
    for (const event of appointments.flatMap((item) => occurrences(item, 27))) {
      const { busy, rooms } = days[event.day], [from, to] = span(event);
      for (const alarm of event.alarms ?? []) sum = mix(sum, (alarm.at ?? from - alarm.before) + (alarm.email ? event.title.length : 0));
      if (event.room && !event.link) rooms[event.room] = (rooms[event.room] ?? 0) + to - from;
      if (event.transparent) continue;
      busy[event.owner] = (busy[event.owner] ?? 0) + to - from;
      for (const guest in event.guests) if (event.guests[guest] !== "no") busy[guest] = (busy[guest] ?? 0) + to - from;
    }
    return days.flatMap(({ busy, rooms }) => [...Object.values(busy), ...Object.values(rooms)]).reduce(mix, sum);
  };
});
