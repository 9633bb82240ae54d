// Writes and reads CSV with Papa Parse. Run after papaparse.js (npm papaparse 5.7.2).
var parcels = Array.from({ length: 1500 }, (_, i) => ({
  id: i, depot: "depot " + i % 17, weight: i * 37 % 900 / 8, insured: i % 3 === 0,
  address: `${i % 90} Long Road, floor ${i % 5}`, note: i % 7 ? "" : 'marked "fragile"\nleave at door',
}));
function work() {
  const { data, errors, meta } = Papa.parse(Papa.unparse(parcels), { header: true, dynamicTyping: true, skipEmptyLines: true });
  return JSON.stringify([errors, meta.fields]) + Papa.unparse(data.filter((row) => row.insured && row.weight > 20), { delimiter: ";" });
}
