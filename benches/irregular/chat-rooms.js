// A chat server's rooms, whose members, typing marks and reactions come and go. An operation is a message from a client.
kernel("chat-rooms", 15000, (n) => {
  const names = times(80, word), topics = times(40, word);
  class Room {
    members = {};
    typing = {};
    posts = [];
    join({ user, device = "web", invisible }) {
      this.members[user] = invisible ? { device, invisible, unread: 0 } : { device, unread: 0 };
    }
    leave({ user }) { delete this.members[user]; delete this.typing[user]; }
    type({ user, time }) { this.typing[user] = time; }
    away({ user, note }) { if (user in this.members) this.members[user].away = note ?? true; }
    say({ action, room, ...post }) {
      delete this.typing[post.user];
      this.posts.push(post);
      for (const name in this.members) {
        const member = this.members[name];
        if (name === post.user) { member.unread = 0; delete member.away; }
        else if (!member.away || post.mention === name) member.unread++;
      }
    }
    react({ emoji }) {
      const post = this.posts[this.posts.length - 1];
      if (!post) return;
      post.reactions ??= {};
      if (post.reactions[emoji]) delete post.reactions[emoji];
      else post.reactions[emoji] = true;
    }
  }
  const regulars = Object.fromEntries(topics.map((topic) => [topic, times(4 + rand(12), () => pick(names))]));
  const extras = {
    join: () => pick([{}, { device: "phone" }, { invisible: true }]), away: () => (rand(2) ? { note: word() } : {}),
    say: () => ({ text: word(), ...pick([{}, {}, { mention: pick(names) }, { thread: rand(9) }, { file: word(), size: rand(999) }]) }),
    react: () => ({ emoji: pick(["heart", "laugh", "up", "eyes"]) }),
  };
  const messages = times(n, (time) => {
    const action = pick(["join", "leave", "type", "type", "away", "say", "say", "react"]), room = pick(topics);
    return { action, room, user: pick(regulars[room]), ...extras[action]?.(), time };
  });
  return () => {
    const rooms = {};
    for (const message of messages) (rooms[message.room] ??= new Room())[message.action](message);
    return Object.values(rooms).reduce((sum, { members, typing, posts }) => {
      const liked = posts.filter((post) => post.reactions?.heart).length;
      return mix(sum, hash(JSON.stringify([members, typing])) + liked);
    }, 0);
  };
});
