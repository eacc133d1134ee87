// The records page: step through the games of a file from the user's disk.

import { ask, BadRequest } from "./api.js";
import { Board, emptyPosition } from "./board.js";
import { byId, capitalised, facts, html, option, reveal, showStatus } from "./dom.js";
import { moverAfter } from "./drawing.js";
import { linkTo, playOnLink, recalled, remember } from "./memory.js";
import { attempt, frame } from "./page.js";
import { shortcuts } from "./presses.js";
import { offerRows, renamed, rowsDirection, rowsGoUp } from "./rows.js";

const FILE_LIMIT = 2 ** 20; // which leaves room for Base64 under the server's own
const FILE_MEMORY = "evo-gomoku record 1";
const PLACE_MEMORY = "evo-gomoku record place 1";

const board = new Board(byId("board"));
let file = recalled(FILE_MEMORY); // its name and content, and the encoding and rule to read it by
let games = [];
let place = recalled(PLACE_MEMORY); // a game's index, and how many of its moves are shown
let errand = new AbortController();

const clearBoard = () => board.show(emptyPosition(15), { rowsGoUp: rowsGoUp() });

function newErrand() {
  errand.abort();
  errand = new AbortController();
  return errand.signal;
}

async function pick(picked) {
  if (!picked) return;
  if (picked.size > FILE_LIMIT) {
    const remedy = "take a game out of it with evo-gomoku replay --game N --save";
    throw new Error(`${picked.name} is larger than the limit of 1 MB; ${remedy}`);
  }
  const bytes = new Uint8Array(await picked.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  place = null;
  board.present();
  await read({ name: picked.name, content, encoding: "utf-8", rule: null });
}

function pickChosen() {
  const input = byId("file");
  return pick(input.files[0]).finally(() => (input.value = "")); // or it could not be picked again
}

/** A file that is refused stays chosen, with no game, so that another encoding can be tried. */
async function read(next) {
  const signal = newErrand();
  [file, games] = [next, []];
  remember(FILE_MEMORY, file);
  showFile([]);
  try {
    const found = await ask("records", { ...file, rows: rowsDirection() }, signal);
    games = found.games;
    showFile(found.warnings);
  } catch (error) {
    if (!(error instanceof BadRequest)) throw error;
    return showRefusal(error.message);
  }
  await (games[place?.game] ? goTo(place.game, place.move) : goTo(0));
  if (byId("warnings").hasChildNodes()) reveal(byId("reading"), byId("warnings"));
}

/** Beside the controls that may mend it, which an alert would cover on a phone. */
function showRefusal(cause) {
  byId("warnings").replaceChildren(html("p", { class: "refusal" }, cause));
  reveal(byId("reading"), byId("warnings"));
}

function showFile(warnings) {
  byId("name").textContent = file.name;
  byId("reading").hidden = false;
  byId("encoding").value = file.encoding;
  byId("rule").value = file.rule ?? "";
  byId("warnings").replaceChildren(...warnings.map((warning) => html("p", {}, warning)));
  byId("game").replaceChildren();
  for (const [index, { black, white, moves }] of games.entries()) {
    const names = `${black || "Black"} – ${white || "White"}`;
    const title = `${index + 1}. ${names}, ${moves.length} moves`;
    byId("game").append(option(index, title));
  }
  byId("choice").hidden = games.length < 2;
  byId("viewer").hidden = !games.length;
  clearBoard();
}

async function goTo(index, move = Infinity) {
  const game = games[index];
  const { black, white, size, rule, setup, result, resigned, forfeit, comment, moves } = game;
  place = { game: index, move: Math.min(Math.max(move, 0), moves.length) };
  remember(PLACE_MEMORY, place);
  const ending = resigned ? `${result}, by resignation` : result;
  const entries = { Black: black, White: white, Rule: rule, Result: ending, Forfeit: forfeit };
  byId("facts").replaceChildren(...facts({ ...entries, Comment: comment }));
  byId("game").value = index;
  byId("move").max = moves.length;
  byId("move").value = place.move;

  const shown = { size, rule, setup, moves: moves.slice(0, place.move) };
  const authors = shown.moves.map((_, ply) => game[moverAfter(shown, ply)]);
  const setStones = Math.min(game.opening, place.move);
  byId("play").href = playOnLink({ ...shown, authors, setStones });
  byId("analyse").href = linkTo("analysis.html", { ...shown, ahead: moves.slice(place.move) });
  byId("review").href = linkTo("review.html", game);
  byId("review").hidden = !moves.length;
  const position = await ask("position", shown, newErrand());
  board.show(position, { isNumbered: true, rowsGoUp: rowsGoUp() });
  showStatus(...heading(position, place.move === moves.length && result));
  byId("count").textContent = `Move ${place.move} of ${moves.length}`;
  byId("play").hidden = !position.to_move;
}

/** A game may have ended with nothing decided on the board, as by resignation or on time. */
function heading({ to_move: mover, winner, verdict, size }, result) {
  if (winner || !result) return [capitalised(renamed(verdict, size)), mover ?? winner];
  return [result === "draw" ? "A draw" : `${capitalised(result)} wins`, result];
}

const step = (move) => attempt(() => games.length && goTo(place.game, move()));

frame("Records");
clearBoard();
byId("file").onchange = attempt(pickChosen);
byId("encoding").onchange = attempt(({ target }) => read({ ...file, encoding: target.value }));
byId("rule").onchange = attempt(({ target }) => read({ ...file, rule: target.value || null }));
byId("game").onchange = attempt(({ target }) => goTo(Number(target.value)));
byId("move").oninput = step(() => byId("move").valueAsNumber);
byId("first").onclick = step(() => 0);
byId("back").onclick = step(() => place.move - 1);
byId("next").onclick = step(() => place.move + 1);
byId("last").onclick = step(() => Infinity);
shortcuts({ home: "first", arrowleft: "back", arrowright: "next", end: "last" });
offerRows(attempt(() => (file ? read(file) : clearBoard())));
addEventListener("serverback", attempt(() => file && read(file)));
document.ondragover = (event) => event.preventDefault();
document.ondrop = attempt((event) => {
  event.preventDefault();
  return pick(event.dataTransfer.files[0]);
});
if (byId("file").files.length) attempt(pickChosen)(); // chosen before this script ran
else if (file) attempt(read)(file);
