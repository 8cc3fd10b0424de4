// Keeps what a student has typed: in the tab at once, and on the server a moment later. Of the two, the newer wins.

/** @typedef {{file: string, text: string}} Source */
/**
 * Each language has its own source, so changing the language loses nothing. `edited` is by the server's clock.
 * @typedef {{login: string, edited: number, language: string, sources: Record<string, Source | undefined>}} Draft
 */

const DRAFT_DELAY = 1000;
/** A browser refuses a larger body in a request that may outlive its page. */
const MOST_KEEPALIVE_BYTES = 60000;

/**
 * Null unless it is this student's draft. The tab may have been another's, and the server stores any JSON.
 * @param {string | null} json
 * @param {string} login
 * @returns {Draft | null}
 */
function parseDraft(json, login) {
  const draft = JSON.parse(json ?? "null");
  const isSource = (/** @type {any} */ source) => typeof source?.file === "string" && typeof source.text === "string";
  return draft?.login === login && typeof draft.edited === "number" && draft.sources && Object.values(draft.sources).every(isSource) ? draft : null;
}

/**
 * @param {string} login
 * @param {string | null} onServer
 * @param {() => void} onReplaced Called when a newer draft has come from another tab or computer.
 */
function draftKeeper(login, onServer, onReplaced) {
  const blank = { login, edited: 0, language: "", sources: {} };
  const [local, remote] = [stored("draft"), onServer].map((json) => parseDraft(json, login) ?? blank);
  /** @type {Draft} */
  let draft = local.edited > remote.edited ? local : remote;
  let savedEdit = remote.edited;
  let isInTab = true;
  let isSaving = false;
  let timer = 0;
  const isSaved = () => savedEdit >= draft.edited;
  const say = (/** @type {string} */ words) => update(part("saved"), words);

  const saveAfter = (/** @type {number} */ delay) => {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  };

  async function save() {
    // Two requests could arrive in the wrong order, so one waits for the other, unless the page may be about to close.
    if (isSaved() || !session.token || (isSaving && !document.hidden)) return;
    const { edited } = draft;
    const body = JSON.stringify(draft);
    isSaving = true;
    try {
      await request("draft", { method: "PUT", body, keepalive: new Blob([body]).size < MOST_KEEPALIVE_BYTES, signal: AbortSignal.timeout(30000) });
      savedEdit = Math.max(savedEdit, edited);
      if (isSaved()) say("Draft saved");
      else saveAfter(DRAFT_DELAY);
    } catch (error) {
      const isTooLarge = error instanceof RequestFailed && error.status === 413;
      say(`${isTooLarge ? "Draft too large to save" : "Draft not saved yet"}. Keep this tab open.`);
      if (!isTooLarge) saveAfter(IDLE_PAUSE);
    }
    isSaving = false;
  }

  async function takeNewer() {
    const other = parseDraft(await getText("draft").catch(() => null), login);
    if (!other || !isSaved() || other.edited <= draft.edited) return;
    draft = other;
    savedEdit = other.edited;
    onReplaced();
    say("Your newer draft from another tab is here");
  }

  document.addEventListener("visibilitychange", () => document.hidden && save());
  addEventListener("focus", () => session.token && takeNewer());
  addEventListener("beforeunload", (event) => {
    if (!isSaved() && !isInTab) event.preventDefault();
  });
  if (draft.edited) say(isSaved() ? "Draft saved" : "Saving…");
  save();

  return {
    current: () => draft,
    isSaved,
    save,

    /**
     * @param {string} language
     * @param {Source} source
     */
    change(language, source) {
      draft = { login, edited: Math.max(serverTime(), draft.edited + 1), language, sources: { ...draft.sources, [language]: source } };
      isInTab = store("draft", JSON.stringify(draft));
      say("Saving…");
      saveAfter(DRAFT_DELAY);
    },
  };
}
