// Sends commands to devices that are composed of traits, and runs the rules that watch them. An operation is a command.
kernel("smart-home", 12000, (n) => {
  const traits = [
    { initial: { on: false }, toggle() { this.report({ on: !this.state.on }); } },
    { initial: { brightness: 50 }, dim({ level = 100 }) { this.report({ brightness: level, on: level > 0 }); } },
    { initial: { target: 20, mode: "auto" }, heat({ level = 40, mode = "auto" }) { this.report({ target: 10 + level / 4, mode }); } },
    { initial: { locked: true }, lock({ pin }) { this.report(pin ? { locked: !this.state.locked } : { alarm: true }); } },
    { initial: { position: 0 }, move({ level = 0 }) { this.report({ position: level }); } },
    { initial: { battery: 100 }, ping() { this.report({ battery: this.state.battery - 1 || 100 }); } },
    { initial: { volume: 5, muted: false }, mute() { this.report({ muted: !this.state.muted }); } },
  ];
  const emitter = {
    on(name, listener) { ((this.listeners ??= {})[name] ??= []).push(listener); },
    emit(name, value) { this.listeners?.[name]?.forEach((listener) => listener(value, this)); },
    report(changes) {
      for (const [name, value] of Object.entries(changes)) {
        if (this.state[name] === value) continue;
        this.state[name] = value;
        this.emit(name, value);
      }
    },
  };
  const products = times(25, () => times(1 + rand(3), () => pick(traits)));
  let triggered = 0;
  const devices = times(300, (id) => {
    const device = Object.assign({ id, state: {}, commands: [] }, emitter);
    for (const { initial, ...methods } of pick(products)) {
      Object.assign(device, methods);
      Object.assign(device.state, initial);
      device.commands.push(...Object.keys(methods));
    }
    if (rand(2)) device.room = word();
    for (const name of Object.keys(device.state)) {
      const rule = pick([{ above: 40 }, { below: 20 }, { equals: true }, { above: 10, indoors: true }]);
      if (rand(2)) device.on(name, (value, source) => {
        if (rule.indoors && !source.room) return;
        if (value > rule.above || value < rule.below || value === rule.equals) triggered = mix(triggered, source.id);
      });
    }
    return device;
  });
  const inbox = times(n, () => pick(devices)).map((device) => ({
    device: device.id, name: rand(10) ? pick(device.commands) : "toggle",
    ...pick([{}, { level: rand(100) }, { pin: 1234 }, { mode: "eco", level: rand(100) }]),
  }));
  return () => {
    for (const command of inbox) devices[command.device][command.name]?.(command);
    return triggered;
  };
});
