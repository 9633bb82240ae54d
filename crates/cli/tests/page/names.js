// </script><script>window.injected = true</script><!-- <img src=x onerror="window.injected = true">
function area(shape) {
  return shape.size;
}
const boxes = [
  { colour: "red", size: 1 },
  { size: 2, colour: "blue" },
  { size: 3, "</script>": 1 },
  { size: 4, '"a"->b': 1 },
  { size: 5, "<img src=x onerror=window.injected=true>": 1 },
  { size: 6, "\x1b[2J\u202e\\N&lt;": 1 },
];
const point = { x: 1 };
const 𝒳 = "😀", table = {};
for (let n = 0; n < 600; n++) table["key" + n] = "😀" + point.x + area(boxes[n % 6]);
function twice(value) { return value + value; }
for (let n = 0; n < 400000; n++) twice(n < 390000 ? n : "s");
