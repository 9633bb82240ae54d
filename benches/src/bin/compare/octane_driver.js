// Runs the Octane suites loaded before this file. Prints `score NAME VALUE` or `error MESSAGE` for each.
(function () {
  var log = typeof print === "function" ? print : console.log;
  BenchmarkSuite.RunSuites({
    NotifyResult: function (name, score) { log("score " + name + " " + score); },
    NotifyError: function (name, error) { log("error " + error); }
  });
})();
