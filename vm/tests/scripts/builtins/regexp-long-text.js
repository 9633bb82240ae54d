const N = 200000;
// Each loop is linear: no search scans past where it must match, and none copies the text.
for (const word of ['café ', 'cafĀ ']) {
  const text = word.repeat(N), sticky = /\S+(?= ) /y, missing = /x?#/y, all = /f(?!x)/g;
  let [stuck, found, eaten] = [0, 0, 0];
  while (sticky.test(text)) missing.lastIndex = sticky.lastIndex, stuck += !missing.test(text) && !/^#|^(?=#)/.test(text);
  while (all.exec(text)) found++;
  for (let rest = text, token; (token = /^(?!#)\S+ /.exec(rest)); rest = rest.slice(token[0].length)) eaten++;
  show(stuck === N, found === N, eaten === N, text.split(/ /).length === N + 1);
}
