// Passes requests through middleware that adds to them, and on to one of 12 routes. An operation is a request.
kernel("http-middleware", 4000, function (n) {
  var request = { get: function (name) { return this.headers[name]; } };
  var response = {
    status: 200,
    set: function (name, value) { this.headers[name] = value; return this; },
    send: function (body, status) { this.body = body; if (status) this.status = status; },
  };
  var sessions = {}, tokens = times(50, word), paths = times(12, function () { return "/" + word(); }), routes = {};
  tokens.forEach(function (token, id) { sessions[token] = id % 4 ? { id: id } : { id: id, staff: true }; });
  paths.forEach(function (path, index) {
    routes[path] = function (req, res) {
      if (index % 4 === 0 && !(req.user && req.user.staff)) return res.send("forbidden", 403);
      if (req.body) return res.set("location", path).send("created", 201);
      if (index % 3 === 0) res.set("cache-control", "private");
      res.send(req.locale || (req.query && req.query.page) || "index");
    };
  });
  var stack = [
    function (req, res, next) { if (req.get("origin")) res.set("access-control-allow-origin", "*"); next(); },
    function (req, res, next) { if (req.get("cookie")) req.session = sessions[req.get("cookie")]; next(); },
    function (req, res, next) { var user = req.session || sessions[req.get("authorization")]; if (user) req.user = user; next(); },
    function (req, res, next) { if (req.get("accept-language")) res.set("vary", req.locale = req.get("accept-language")); next(); },
    function (req, res, next) { if (req.get("if-none-match") === "v1") res.send("", 304); else next(); },
    function (req, res, next) { if (req.method === "POST") req.body = { text: req.payload }; next(); },
    function (req, res) { (routes[req.path] || function () { res.send("not found", 404); })(req, res); },
  ];
  var choices = {
    accept: ["text/html"], origin: ["shop"], cookie: tokens, authorization: tokens, "accept-language": ["en", "de"],
    "if-none-match": ["v1", "v2"], "user-agent": ["browser", "robot"],
  };
  var incoming = times(n, function () {
    var raw = rand(4) ? { method: "GET" } : { method: "POST", payload: word() };
    raw.path = rand(20) ? pick(paths) : "/missing";
    if (rand(3) === 0) raw.query = rand(2) ? { page: word() } : { sort: "date", page: word() };
    raw.headers = { host: "shop" };
    times(1 + rand(4), function () { var name = pick(Object.keys(choices)); raw.headers[name] = pick(choices[name]); });
    return raw;
  });
  function handle(raw) {
    var req = Object.create(request), res = Object.create(response), index = 0;
    for (var key in raw) req[key] = raw[key];
    res.headers = {};
    (function next() { stack[index++](req, res, next); })();
    return res.status + res.body.length + Object.keys(res.headers).length;
  }
  return function () { return incoming.map(handle).reduce(mix, 0); };
});
