// The records page: step through the games of a file from the user's disk.

import { ask } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, facts, option } from "./dom.js";
import { attempt, frame, shortcuts, showStatus } from "./page.js";
import { playLink } from "./setup.js";

const FILE_LIMIT = 2 ** 20; // which leaves room for JSON's escapes under the server's own

const board = new Board(byId("board"));
const slider = byId("move");
let games = [];
let errand = new AbortController();

const chosenGame = () => games[byId("game").value];

async function open(file) {
  if (!file) return;
  if (file.size > FILE_LIMIT) {
    const remedy = "take a game out of it with evo-gomoku replay --game N --save";
    throw new Error(`${file.name} is larger than the limit of 1 MB; ${remedy}`);
  }
  ({ games } = await ask("records", { name: file.name, text: await file.text() }));
  byId("game").replaceChildren();
  for (const [index, { black, white, moves }] of games.entries()) {
    const title = `${index + 1}. ${black || "Black"} – ${white || "White"}, ${moves.length} moves`;
    byId("game").append(option(index, title));
  }
  byId("choice").hidden = games.length < 2;
  byId("viewer").hidden = false;
  await showGame();
}

function showGame() {
  const { black, white, rule, result, forfeit, comment, moves } = chosenGame();
  const entries = { Black: black, White: white, Rule: rule, Result: result, Forfeit: forfeit };
  byId("facts").replaceChildren(...facts({ ...entries, Comment: comment }));
  slider.max = moves.length;
  return showMove(moves.length);
}

async function showMove(count) {
  const { size, rule, moves } = chosenGame();
  slider.value = count; // which keeps it in range
  const game = { size, rule, moves: moves.slice(0, slider.value) };
  errand.abort();
  errand = new AbortController();
  const position = await ask("position", game, errand.signal);
  board.show(position, { isNumbered: true });
  showStatus(capitalised(position.verdict), position.to_move ?? position.winner);
  byId("count").textContent = `Move ${game.moves.length} of ${moves.length}`;
  const opponent = position.to_move === "white" && { black: { player: "champion" }, white: null };
  byId("play").href = playLink({ ...game, ...opponent });
  byId("play").hidden = !position.to_move;
}

frame("Records");
board.show(emptyPosition(15));
byId("file").onchange = attempt(({ target }) => open(target.files[0]));
byId("game").onchange = attempt(showGame);
slider.oninput = attempt(() => showMove(slider.value));
byId("first").onclick = attempt(() => showMove(0));
byId("back").onclick = attempt(() => showMove(slider.valueAsNumber - 1));
byId("next").onclick = attempt(() => showMove(slider.valueAsNumber + 1));
byId("last").onclick = attempt(() => showMove(slider.max));
shortcuts({ home: "first", arrowleft: "back", arrowright: "next", end: "last" });
document.ondragover = (event) => event.preventDefault();
document.ondrop = attempt((event) => {
  event.preventDefault();
  byId("file").files = event.dataTransfer.files;
  return open(event.dataTransfer.files[0]);
});
