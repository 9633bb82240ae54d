// Edits a board of cards with Immer, and undoes it by patches. Run after dist/immer.umd.production.min.js (npm immer 9.0.21).
immer.enablePatches();
function work() {
  let board = { cards: {}, columns: [[], [], []], filter: { text: "" } };
  const undo = [];
  for (let i = 0; i < 300; i++) {
    const id = "c" + i * 7 % 60;
    board = immer.produce(board, (draft) => {
      const card = draft.cards[id];
      if (!card) {
        draft.cards[id] = { title: "card " + i, labels: [], ...(i % 4 ? {} : { due: i }) };
        draft.columns[i % 3].push(id);
      } else if (i % 7 === 0) delete card.due;
      else if (i % 2) card.labels.push({ name: "label " + i % 5 });
      else card.owner = { name: "user " + i % 9 };
      if (i % 25 === 0) draft.filter.text = id;
    }, (patches, inverse) => undo.unshift(...inverse));
  }
  return JSON.stringify([board, immer.applyPatches(board, undo.slice(0, 100))]);
}
