// Writes and reads YAML. Run after dist/js-yaml.js (npm js-yaml 4.4.2).
var services = {};
for (var i = 0; i < 150; i++) {
  services["service-" + i] = {
    image: "app:" + i, replicas: i % 5, ports: [8000 + i, "90:" + i], limits: { cpu: i / 8, debug: i % 2 === 0 },
    ...(i % 3 ? { command: "run --fast\n--name 'n" + i + "'\n" } : { depends: [{ on: "service-0", wait: null }] }),
  };
}
function work() { return JSON.stringify(jsyaml.load(jsyaml.dump({ services }))); }
