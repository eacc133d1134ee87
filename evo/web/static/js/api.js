// The server's routes, which docs/playing.md lists.

/** The server heard the request and would not do it. */
export class Refusal extends Error {}

/** A GET, or with a body a POST. A refusal is thrown, in the server's own words. */
export async function request(route, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${route}`, { ...post, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(refusal.error);
}

export const ask = async (route, body, signal) => (await request(route, body, signal)).json();
