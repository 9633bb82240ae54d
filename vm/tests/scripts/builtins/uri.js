var text = "a b/é?€=😀#-_.!~*'()%+@";
show(encodeURI(text), encodeURIComponent(text), escape(text));
show(decodeURI(encodeURIComponent(text)), decodeURIComponent(encodeURIComponent(text)) === text, unescape(escape(text)) === text);
show(['%', '%4', '%zz', '%80', '%C0%80', '%E2%82', '%ED%A0%80', '%F8%80%80%80%80'].map(function (bad) {
  return thrown(function () { decodeURI(bad); });
}));
show(thrown(function () { encodeURI('\ud800'); }), unescape('%u12%4%41%'));
