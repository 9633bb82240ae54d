// Packs messages of 24 types into tagged bytes and unpacks them. Defaults live on prototypes. An operation is a message.
kernel("wire-messages", 3000, function (n) {
  var names = "id owner count state created updated flags size offset parent score region limit cursor version priority".split(" "), types = [];
  function defineType() {
    function Message() {}
    var unused = names.slice();
    Message.fields = Message.prototype.$fields = times(3 + rand(7), function (i) {
      var field = { name: unused.splice(rand(unused.length), 1)[0], tag: i + 1 }, kind = rand(8);
      if (kind === 0 && types.length) field.type = pick(types);
      else if (kind === 1) field.repeated = true;
      else if (kind === 2) field.flag = true;
      Message.prototype[field.name] = field.type || field.repeated ? null : field.flag ? false : 0;
      return field;
    });
    types.push(Message);
  }
  function sample(Type) {
    var message = new Type();
    Type.fields.forEach(function (field) {
      if (rand(3)) message[field.name] = field.type ? sample(field.type) : field.repeated ? [rand(99), rand(9999)] : field.flag || rand(70000);
    });
    return message;
  }
  times(24, defineType);
  var outbox = times(n, function () { return sample(pick(types)); }), bytes = [], at = 0;

  function write(value) { for (; value > 127; value >>>= 7) bytes[at++] = (value & 127) | 128; bytes[at++] = value; }
  function read() { for (var value = 0, shift = 0; ; shift += 7) { var b = bytes[at++]; value |= (b & 127) << shift; if (b < 128) return value; } }
  function encode(message) {
    for (var fields = message.$fields, i = 0; i < fields.length; i++) {
      var field = fields[i], value = message[field.name];
      if (!Object.prototype.hasOwnProperty.call(message, field.name)) continue;
      if (field.repeated) for (var j = 0; j < value.length; j++) { write(field.tag); write(value[j]); }
      else { write(field.tag); if (field.type) encode(value); else write(+value); }
    }
    write(0);
  }
  function decode(Type) {
    for (var message = new Type(), tag; (tag = read()); ) {
      var field = Type.fields[tag - 1];
      if (field.repeated) (message[field.name] || (message[field.name] = [])).push(read());
      else message[field.name] = field.type ? decode(field.type) : field.flag ? read() !== 0 : read();
    }
    return message;
  }
  function roundTrip(message) { at = 0; encode(message); at = 0; return decode(message.constructor); }
  function tally(sum, got) { return mix(sum, (typeof got.id === "number" ? got.id : 0) + (got.priority ? 7 : 0) + Object.keys(got).length); }
  return function () { return outbox.map(roundTrip).reduce(tally, 0); };
});
