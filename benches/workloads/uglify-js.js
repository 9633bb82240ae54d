// Minifies some of its own functions with UglifyJS. Run after the files of lib/ (npm uglify-js 3.19.3).
var source = [tokenizer, DEFNODE, Dictionary, defaults, makePredicate].join("\n");
function work() {
  const { code, error } = minify(source);
  if (error) throw error;
  return code;
}
