// Pasted text, as the file that the server is to read. A name's suffix chooses the format.

const SGF = /\(\s*;/;
const PISKVORK = /^\s*piskvorky/i;
// Tags, or the turns of Swap2. Numbered moves alone are how anyone writes a game down.
const PLAYOK = /^\s*\[\s*[a-z]+\s*"|^\s*1\.[^#]*\s(black|white|--)(\s|$)/im;
const COMMENT = /#.*/g;
const MOVE_NUMBER = /\b\d+\s*[.):]+/g;
const RESULT = /(^|\s)(1-0|0-1|1\/2-1\/2|1\/2|½-½|\*)\s*$/;
const POINT = /[a-z]\d+/;

export function fileOf(text) {
  if (SGF.test(text)) return { name: "pasted.sgf", text };
  if (PISKVORK.test(text)) return { name: "pasted.psq", text };
  if (PLAYOK.test(text)) return { name: "pasted.txt", text };
  const bare = text.toLowerCase().replace(COMMENT, "").replace(RESULT, "").replace(MOVE_NUMBER, "");
  const lines = bare.split(/[\r\n]+/).filter((line) => line.trim());
  return { name: "pasted.txt", text: lines.join(isListOfGames(lines) ? "\n" : " ") };
}

/** What the person may not have expected of reading `text` from the position `before`. */
export function remarksOn(text, games, before) {
  const { rule, size } = games[0];
  return [
    games.length > 1 && `This is the first of ${games.length} games.`,
    !SGF.test(text) && PLAYOK.test(text) && "Read as PlayOK's, whose rows count from the bottom.",
    rule !== before.rule && `The rule is now ${rule}.`,
    size !== before.size && `The board is now ${size} × ${size}.`,
  ].filter(Boolean);
}

/** Lines that begin on the same point cannot be one game. */
function isListOfGames(lines) {
  const firsts = lines.map((line) => line.match(POINT)?.[0]);
  return new Set(firsts).size < firsts.length;
}
