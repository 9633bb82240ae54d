// Each says so when it is reached, and not before.
[
  function () { eval('1'); },
  function () { Function('return 1'); },
  function () { /a/; },
  function () { with ({}) {} },
  function () { (function* () {})(); },
  function () { for (var x of []); },
].forEach(function (action) {
  try {
    action();
  } catch (error) {
    print(error);
  }
});
