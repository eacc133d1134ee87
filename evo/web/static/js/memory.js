// What a tab remembers across a reload, and the games that links carry.

import { BadRequest } from "./api.js";
import { moverAfter } from "./drawing.js";

export function recalled(key) {
  return parsed(sessionStorage.getItem(key));
}

export function remember(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
}

export const linkTo = (page, game) => `${page}#${encodeURIComponent(JSON.stringify(game))}`;

export const playLink = (game) => linkTo("./", game);

/** The person gets the side to move, against a player from these `seats` or else the champion. */
export function playOnLink(game, { black, white, ...settings } = {}) {
  const champion = { player: "champion" };
  const seats = { black: black ?? white ?? champion, white: white ?? black ?? champion };
  return playLink({ ...game, ...settings, ...seats, [moverAfter(game)]: null });
}

export const linkedGame = () => parsed(location.hash.slice(1), decodeURIComponent);

/**
 * Hand `follow` the game in the address, if there is one. It is then taken out, so that a reload
 * goes on with it. If the server could not be asked, it stays for the next try.
 */
export async function takeLinkedGame(follow) {
  const [{ hash, pathname }, linked] = [location, linkedGame()];
  const takeOut = () => location.hash === hash && history.replaceState(null, "", pathname);
  try {
    if (linked) await follow(linked);
  } catch (error) {
    if (error instanceof BadRequest) takeOut();
    throw error;
  }
  takeOut();
}

function parsed(text, decode = String) {
  try {
    const value = JSON.parse(decode(text));
    return value?.constructor === Object ? value : null;
  } catch {
    return null; // such as #top
  }
}
