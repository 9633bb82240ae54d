var a = undefined;
let b = NaN;
const c = typeof missing;
{ function inBlock() {} }
function hoisted() {}
a++;
if (a) b = delete missing;
var last;
