// Each says so when it is reached, and not before.
[
  function () { 1n; },
  function () { import('a'); },
  function () { (async function* () {})(); },
  function () { class A { accessor x; } },
].forEach(function (action) {
  try {
    action();
  } catch (error) {
    print(error);
  }
});
(async function () { for await (var x of []); })().catch(print);
