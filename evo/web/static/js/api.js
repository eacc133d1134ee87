// The server's routes, which docs/reference/routes.md lists.

/** The server heard the request and would not do it. */
export class Refusal extends Error {}

/** The fault lies in the request itself, so asking again would not help. */
export class BadRequest extends Refusal {}

export const NO_ANSWER = "The server does not answer. Is it still running?";

// A browser may keep a page that was left, for Back, and its requests with it.
const visit = new AbortController();
addEventListener("pagehide", () => visit.abort());

function unanswered(error) {
  throw error.name === "AbortError" ? error : new Error(NO_ANSWER);
}

/**
 * A GET, or with a body a POST. A refusal is thrown, in the server's own words. A request that
 * its `errand` signal can cancel is also cancelled when the page is left.
 */
export async function request(route, body, errand) {
  const signal = errand && AbortSignal.any([errand, visit.signal]);
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch(unanswered);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new (response.status === 400 ? BadRequest : Refusal)(refusal.error);
}

export const ask = async (route, body, signal) => (await request(route, body, signal)).json();

/** The values of an answer that comes as lines of JSON, each as soon as it is there. */
export async function* eachLine(route, body, signal) {
  const response = await request(route, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unanswered);
    signal.throwIfAborted();
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
