// Each says so when it is reached, and not before.
[
  function () { eval('1'); },
  function () { Function('return 1'); },
  function () { new RegExp('a'); },
  function () { 'a'.match('a'); },
  function () { 'a'.search('a'); },
  function () { new Date('2020-01-01'); },
  function () { new Date(2020, 1); },
  function () { new Date().getFullYear(); },
  function () { Date.parse(''); },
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
show({} instanceof RegExp);
