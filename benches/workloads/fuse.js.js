// Searches a list of books for misspelt words with Fuse.js. Run after dist/fuse.js (npm fuse.js 7.0.0).
var words = "river garden winter silent empire glass shadow letter harbor machine orchard journey copper island".split(" ");
var books = Array.from({ length: 200 }, (_, i) => ({
  title: `The ${words[i % 14]} of the ${words[i * 5 % 13]} ${words[i * 3 % 11]}`,
  publisher: { name: words[i * 7 % 9] + " press" },
  ...(i % 3 ? { tags: [words[i % 5], words[5 + i % 8]] } : {}),
}));
function work() {
  const index = new Fuse(books, { keys: [{ name: "title", weight: 2 }, "publisher.name", "tags"], includeMatches: true, threshold: 0.4 });
  return JSON.stringify(["gardn", "silnet empire", "coper iland", "harbour"].map((query) =>
    index.search(query).map((hit) => [hit.refIndex, hit.matches.length])));
}
