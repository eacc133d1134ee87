// What a tab remembers across a reload, and the games that links carry.

export function recalled(key) {
  return parsed(sessionStorage.getItem(key));
}

export function remember(key, value) {
  sessionStorage.setItem(key, JSON.stringify(value));
}

/** The address of a game to play, for links from the other pages. */
export const playLink = (game) => `./#${encodeURIComponent(JSON.stringify(game))}`;

/** The game in the address, if there is one. It is taken out, so that a reload goes on with it. */
export function takeLinkedGame() {
  const linked = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  return parsed(linked, decodeURIComponent);
}

function parsed(text, decode = String) {
  try {
    const value = JSON.parse(decode(text));
    return value?.constructor === Object ? value : null;
  } catch {
    return null; // such as #top
  }
}
