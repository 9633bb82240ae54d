var s = 'a€b😀a€';
show(s.length, s.charAt(1), s.charAt(-1), s.charCodeAt(3), s.charCodeAt(9), s.codePointAt(3), s.codePointAt(4), s.at(-1));
show(s.slice(-2), s.slice(2, 1), s.substring(3, 1), s.substr(-2, 1), s.slice(0, 1) === 'a', s.concat(1, null));
show(s.indexOf('€', 2), s.indexOf(''), s.indexOf('', 99), s.lastIndexOf('a'), s.lastIndexOf('a', 4), s.lastIndexOf('a', -1));
show('abc'.indexOf('€'), 'abc'.lastIndexOf(''), s.includes('b'), s.startsWith('€', 1), s.endsWith('b', 3), 'a'.endsWith('ba'));
// These bytes of the text spell the pattern, but across two units.
show('\u4100\u4200\u0100'.indexOf('A'), '\u4100\u4200\u0100'.lastIndexOf('B'));

show('a,b,,c'.split(','), 'a,b'.split(',', 1), 'abc'.split(''), ''.split(''), ''.split(','), 'a b'.split(), s.split('€'));
show('a-b-c'.replace('-', "[$$|$&|$`|$'|$1|$]"), 'a-b-c'.replaceAll('-', '€'), 'ab'.replaceAll('', '.'), 'ab'.replace('x', 'y'));
show('a-b-c'.replaceAll('-', function (found, at, all) { return [found, at, all.length]; }));

show('ab'.repeat(3), ''.repeat(1e15), thrown(function () { 'a'.repeat(-1); }), '5'.padStart(4, '€a'), '5'.padEnd(3), '5'.padEnd(3, ''));
show('\ufeff a\u00a0\n'.trim(), ' a '.trimStart(), ' a '.trimEnd(), '  '.trim());
show('aZ'.toUpperCase(), 'aZ'.toLowerCase(), 'straße ÿ'.toUpperCase(), 'ΟΔΟΣ Σ\ud800É'.toLowerCase(), 'a'.localeCompare('b'));
show(String.fromCharCode(65, 65601, 8364), String.fromCodePoint(0x1f600, 0xd800), thrown(function () { String.fromCodePoint(1.5); }));
show(String(), String(null), new String('ab'), ''.trim.call(12), thrown(function () { ''.trim.call(null); }));
