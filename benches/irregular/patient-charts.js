// Replays a hospital's records, of 10 classes, into its patients' charts, and scores their risk. An operation is a record.
kernel("patient-charts", 12000, (n) => {
  class Entry {
    constructor(fields) { Object.assign(this, fields); }
    get valid() { return this.status !== "mistaken"; }
    get urgency() { return this.flagged ? 2 : 0; }
  }
  class Measure extends Entry { apply(chart) { chart.latest[this.code] = this; } }
  class Vital extends Measure { get urgency() { return super.urgency + (this.value > 90 ? 3 : 0); } }
  class Pressure extends Measure { code = "pressure"; get value() { return (this.systolic + 2 * this.diastolic) / 3; } }
  class Lab extends Measure { get urgency() { return this.value < (this.range?.low ?? 0) || this.value > (this.range?.high ?? 100) ? 4 : 0; } }
  class Allergy extends Entry { apply(chart) { (chart.allergies ??= {})[this.drug] = this.severity ?? 1; } }
  class Prescription extends Entry {
    apply(chart) {
      if (chart.allergies?.[this.drug]) chart.warnings = (chart.warnings ?? 0) + 1;
      else chart.drugs[this.drug] = { dose: this.dose, ...this.schedule };
    }
  }
  class Stop extends Entry { apply(chart) { delete chart.drugs[this.drug]; } }
  class Diagnosis extends Entry { apply(chart) { if (this.chronic) chart.chronic = true; else chart.complaint = this.text; } }
  class Admission extends Entry { apply(chart) { chart.ward = this.ward; } get urgency() { return this.emergency ? 5 : 1; } }
  class Discharge extends Entry { apply(chart) { delete chart.ward; delete chart.complaint; } }
  class Note extends Entry { apply(chart) { chart.lastNote = this.text; } }

  const drugs = times(14, word), maybe = (fields) => (rand(3) ? null : fields);
  const kinds = [
    () => [Vital, { code: pick(["pulse", "breathing", "oxygen"]), value: 10 + rand(100) }],
    () => [Pressure, { systolic: 90 + rand(80), diastolic: 50 + rand(50), ...maybe({ posture: "lying" }) }],
    () => [Lab, { code: pick(["sodium", "glucose", "urea", "lactate"]), value: rand(1200) / 10, ...maybe({ range: pick([{ low: 20 }, { high: 70 }, { low: 9, high: 80 }]) }) }],
    () => [Allergy, { drug: pick(drugs), ...maybe({ severity: 3 }) }], () => [Stop, { drug: pick(drugs) }],
    () => [Prescription, { drug: pick(drugs), dose: 5 * (1 + rand(20)), schedule: pick([{ perDay: 3 }, { asNeeded: true }, { perDay: 2, days: 7 }]) }],
    () => [Diagnosis, { text: word(), ...maybe({ chronic: true }) }], () => [Note, { text: word() }],
    () => [Admission, { ward: 1 + rand(9), ...maybe({ emergency: true }) }], () => [Discharge, {}],
  ];
  const records = times(n, () => {
    const [Kind, fields] = pick(kinds)();
    return new Kind({ patient: rand(400), ...maybe({ status: pick(["final", "draft", "mistaken"]) }), ...fields, ...maybe({ flagged: true }) });
  });
  function risk({ latest, drugs, chronic, warnings = 0, ward }) {
    const daily = Object.values(drugs).reduce((sum, { dose, perDay = 1 }) => sum + dose * perDay, 0);
    return (latest.pressure?.value < 70) + (latest.oxygen?.value < 92) + (daily > 300) + (chronic ? 2 : 0) + (ward ? 1 : 0) + warnings;
  }
  return () => records.reduce(({ charts, sum }, record) => {
    if (!charts.has(record.patient)) charts.set(record.patient, { latest: {}, drugs: {} });
    const chart = charts.get(record.patient);
    if (record.valid) record.apply(chart);
    return { charts, sum: mix(sum, record.urgency ? record.urgency + risk(chart) : 0) };
  }, { charts: new Map(), sum: 0 }).sum;
});
