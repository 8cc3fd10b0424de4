// Talks to the class server. Every text in its JSON may come from a student.

/** @typedef {{name: string, file: string, starter: string}} Language */
/** @typedef {{role: "student" | "teacher", game: {kind: string, title: string, wins: string}, rules: string, leaderboard: "names" | "aliases" | "hidden", languages: Language[], most_bytes: number}} Course */
/** @typedef {{score: string, margin: string, place: number | null, of: number | null, best: number | null, worst: number | null, note: string, opponents: string[]}} Score */
/** @typedef {{rank: string, of: number, score: string, margin: string, is_settled: boolean}} Place */
/** @typedef {{id: string, arrived: string, sha256: string}} Receipt */
/** @typedef {Receipt & {kind: "submission" | "try", file: string, language: string | null, is_late: boolean, status: "waiting" | "accepted" | "refused", message: string, counts: boolean, is_busy: boolean, score: Score | null}} Version */
/** @typedef {{file: string, line: number, column: number | null, text: string}} Mark */
/** @typedef {{fault: boolean, what: string, games: number | null, example: string, cure: string}} Finding */
/** @typedef {{title: string, recording: Recording, prints: string[]}} LostGame */
/** @typedef {Version & {marks: Mark[], findings: Finding[], prints: string[], games: LostGame[]}} Outcome */
/** @typedef {{login: string, name: string, board_name: string | null, now: string, deadline: string | null, is_extended: boolean, late_work: boolean, place: Place | null, problem: string | null, versions: Version[], older: number}} Student */

/** Milliseconds between two requests for the same thing, while work is under way and otherwise. */
const [BUSY_PAUSE, IDLE_PAUSE] = [400, 4000];

const session = {
  /** It is null once the link is found to be dead. */
  token: /** @type {string | null} */ (null),
  /** While the teacher's own link is being replaced, a refusal of the old one is no news. */
  isRenewing: false,
};

class RequestFailed extends Error {
  /**
   * @param {number} status It is 0 if no answer came.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * The server gives its reasons in JSON. Anything else comes from a proxy in front of it.
 * @param {Response} response
 */
async function reasonOf(response) {
  const reason = (await response.json().catch(() => null))?.error;
  if (typeof reason === "string") return reason;
  if (response.status === 413) return "It is larger than the web server in front of the arena allows. Send a smaller file, or tell your teacher.";
  return `The server isn't available just now (error ${response.status}). It may be restarting.`;
}

/**
 * Returns the whole body of the answer, or throws a `RequestFailed`.
 * @param {string} path
 * @param {RequestInit} options
 */
async function request(path, options = {}) {
  const { token } = session;
  const headers = { Authorization: `Bearer ${token}`, ...(typeof options.body === "string" && { "Content-Type": "application/json" }) };
  /** @returns {never} */
  const unanswered = () => {
    throw new RequestFailed(0, "The server doesn't answer. It may be restarting, or you may be offline.");
  };
  const response = await fetch(`api/${path}`, { cache: "no-store", headers, ...options }).catch(unanswered);
  if (response.ok) return response.blob().catch(unanswered);
  if (response.status === 401 && token === session.token && !session.isRenewing) {
    session.token = null;
    dispatchEvent(new Event("deadlink"));
  }
  throw new RequestFailed(response.status, await reasonOf(response));
}

/**
 * It gives up after a while, so that one lost connection can't stop the polling.
 * @param {string} path
 */
async function getText(path) {
  return (await request(path, { signal: AbortSignal.timeout(30000) })).text();
}

/** @param {string} path */
async function getJson(path) {
  return JSON.parse(await getText(path));
}

/**
 * @param {string} path
 * @param {object} [body] A form, or a value to send as JSON.
 */
async function post(path, body) {
  const answer = await request(path, { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) });
  return answer.size ? JSON.parse(await answer.text()) : null;
}

/** @param {{id: string}} version */
function versionPath({ id }) {
  return `versions/${encodeURIComponent(id)}`;
}

/** @type {Map<string, string>} */
const sources = new Map();

/**
 * A version's text, with its lines ended as the editor ends them.
 * @param {Version} version
 */
async function sourceOf(version) {
  const text = sources.get(version.id) ?? (await getText(`${versionPath(version)}/file`)).replace(/\r\n?/g, "\n");
  sources.set(version.id, text);
  return text;
}

/**
 * The reason why each loop's last turn failed.
 * @type {Map<unknown, string>}
 */
const pollingFailures = new Map();

/**
 * Calls `refresh` again and again while the tab is shown, and never twice at once, so no old answer overtakes a newer one.
 * Returns a function that asks for a turn now.
 * @param {() => Promise<number | void>} refresh It may return the pause before its next turn.
 */
function poll(refresh) {
  let timer = 0;
  let queue = Promise.resolve();
  const turn = async () => {
    clearTimeout(timer);
    if (!session.token) return;
    let pause = IDLE_PAUSE;
    try {
      pause = (await refresh()) ?? IDLE_PAUSE;
      pollingFailures.delete(refresh);
    } catch (error) {
      if (!(error instanceof RequestFailed)) reportError(error);
      else if (error.status !== 401) pollingFailures.set(refresh, `${error.message} This page tries again by itself.`);
    }
    update(all("#alert")[0], ...[...pollingFailures.values()].slice(0, 1));
    timer = setTimeout(() => document.hidden || now(), pause);
  };
  const now = () => (queue = queue.then(turn));
  document.addEventListener("visibilitychange", () => document.hidden || now());
  now();
  return now;
}
