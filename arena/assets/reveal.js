// The projector's mode: from tenth place to first, a keypress at a time, and then a game among the best. Nothing is on
// the page before it is unveiled, so that neither a search nor a screen reader can find it early.

/** @typedef {{name: string, author: string, score: string, margin: string}} Holder */
/** @typedef {{place: number, rank: string, holders: Holder[]}} Tier The entries that share a rank. */

/** With more entries than this, the list at the side has a row for each rank and not for each entry. */
const MOST_LISTED = 13;
const PLACES = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth"];
/** A presenter's clicker sends the page keys or the arrows. */
const BACK_KEYS = ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"];
const BROWSER_KEYS = /^(Tab|Shift|Control|Alt|AltGraph|Meta|CapsLock|F\d+|Audio.*|Media.*|Unidentified)$/;
/** The button of a clicker that blanks a slide sends one of these. */
const BLANK_KEYS = [".", "b", "B"];
/** A long finale plays faster, so as to take about this many milliseconds, but no step is shorter than the second. */
const [FINALE_TIME, SHORTEST_STEP] = [45000, 350];

/**
 * The rank that has just been unveiled, as large as it fits.
 * @param {Tier} tier
 * @param {string} wins
 */
function spotlight({ place, rank, holders }, wins) {
  const title = `${PLACES[place - 1]} place${holders.length > 1 ? ", shared" : ""}`;
  const holder = (/** @type {Holder} */ { name, author, score, margin }) =>
    html("li", {}, html("b", {}, html("bdi", {}, name)), " ", html("small", {}, html("bdi", {}, author), " ", html("span", {}, `${wins} ${score} ${margin}`)));
  // From the back row, a ~ before a number looks like a minus.
  const doubt = rank.startsWith("~") ? html("p", { class: "doubt" }, "Too close to call against the one above") : "";
  const list = html("ul", { class: holders.length > 6 ? "crowd" : "" }, ...holders.map(holder));
  return html("div", { class: "latest", "data-place": place }, html("p", { class: "medal" }, rank.replace("~", "")), html("p", { class: "place" }, title), doubt, html("div", { class: "holders" }, list));
}

/**
 * All ranks from the first down. Those before `first` are blank.
 * @param {Tier[]} tiers
 * @param {number} first
 */
function rankList(tiers, first) {
  const listsEach = tiers.flatMap(({ holders }) => holders).length <= MOST_LISTED;
  const rows = tiers.flatMap(({ place, rank, holders }, index) =>
    (listsEach ? holders : holders.slice(0, 1)).map(({ name, score }) => {
      if (index < first) return html("li", { class: "veiled", "aria-hidden": "true" });
      const others = listsEach || holders.length === 1 ? "" : html("small", {}, `+${holders.length - 1}`);
      const cells = [html("span", { class: "rank" }, rank), html("span", { class: "name" }, html("bdi", {}, name), others), html("span", {}, score)];
      return html("li", { class: index === first ? "new" : "", "data-place": place }, ...cells);
    }),
  );
  return html("ol", { class: "ranks", style: `--rows:${rows.length}` }, ...rows);
}

function confetti() {
  const piece = () => html("i", { style: `left:${100 * Math.random()}%;--wait:${0.5 + 2 * Math.random()}s;--time:${2.5 + 2 * Math.random()}s;--drift:${24 * Math.random() - 12}vw` });
  return html("div", { class: "confetti", "aria-hidden": "true" }, ...Array.from({ length: 90 }, piece));
}

/**
 * Makes the names smaller until all of them are in view. One name breaks into lines only once it is small.
 * @param {HTMLElement} room
 */
function shrinkToFit(room) {
  const list = all("ul", room)[0];
  for (let size = 1; size > 0.05; size *= 0.93) {
    list.style.fontSize = `${size}em`;
    list.classList.toggle("wraps", size < (list.matches(".crowd") ? 0.2 : 0.5));
    if (list.offsetHeight <= room.clientHeight && [list, ...all("b", list)].every((part) => part.scrollWidth <= part.clientWidth)) return;
  }
}

/**
 * Starts the reveal, and returns the function that ends it.
 * @param {HTMLElement} stage
 * @param {{game: string, wins: string, tiers: Tier[], finale: Recording | null}} data
 */
function reveal(stage, { game, wins, tiers, finale }) {
  const [title, lead] = all("header h1, header .lead").map((part) => part.textContent ?? "");
  const last = tiers.length + (finale ? 1 : 0);
  const content = html("div", { class: "content", "aria-live": "polite" });
  const hint = html("p", { class: "hint", role: "status" });
  const [back, leave] = ["← Back", "Leave"].map((name) => html("button", {}, name));
  /** It is kept in the browser's history, so that a reload, which some clickers send, goes on where it was. */
  let step = Math.min(last, Number(history.state?.revealStep) || 0);
  /** @type {ReturnType<typeof replay> | null} */
  let lastGame = null;
  let isLeaving = false;

  function show() {
    const first = tiers.length - step;
    lastGame = first < 0 && finale ? replay(game, finale, Math.min(STEP_TIME, Math.max(SHORTEST_STEP, FINALE_TIME / finale.frames.length))) : null;
    stage.dataset.part = lastGame ? "finale" : !step ? "opening" : first ? "rank" : "winner";
    if (lastGame && finale) {
      // A game without a drawing has only these and its words to fill the screen.
      const players = html("ul", { class: "plates players" }, ...finale.names.map((name, seat) => plate(seat, name, "")));
      content.replaceChildren(html("h2", {}, "One game among the best"), players, lastGame.player);
      lastGame.play.click();
    } else if (step) {
      content.replaceChildren(html("h2", {}, title), spotlight(tiers[first], wins), html("div", { "aria-live": "off" }, rankList(tiers, first)), first ? "" : confetti());
    } else {
      content.replaceChildren(html("p", { class: "place" }, "The results"), html("h2", {}, title), html("p", {}, lead));
    }
    fit();
    advise();
    history.replaceState({ revealStep: step }, "");
    stage.focus();
  }

  function advise() {
    const next = { [tiers.length - 1]: "Next: first place.", [tiers.length]: finale ? "Next: one game among the best." : "Esc leaves." }[step];
    const usual = lastGame ? "One game is mostly luck, and changes no rank." : step ? (next ?? "") : "Any key or a click goes on, and ← goes back.";
    hint.textContent = isLeaving ? "Leaving shows all the standings. Esc or Leave once more does that; any other key goes on." : usual;
    hint.classList.toggle("asks", isLeaving);
  }

  /** @param {number} by */
  function move(by) {
    isLeaving = false;
    advise();
    if (lastGame?.move(by) || step + by < 0 || step + by > last) return;
    step += by;
    show();
  }

  /** One slip of a finger mustn't give away the ranks that are still to come. */
  function tryToLeave() {
    if (isLeaving || step >= tiers.length) location.hash = "standings";
    else isLeaving = true;
    advise();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const pressesButton = event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key);
    if (event.ctrlKey || event.altKey || event.metaKey || BROWSER_KEYS.test(event.key) || BLANK_KEYS.includes(event.key) || pressesButton) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat) return;
    if (event.key === "Escape") tryToLeave();
    else move(BACK_KEYS.includes(event.key) ? -1 : 1);
  }

  const fit = () => all(".holders", stage).forEach(shrinkToFit);
  const listening = new AbortController();
  addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  addEventListener("resize", fit, { signal: listening.signal });
  // The second click of a double-click would unveil a rank before its time.
  stage.onclick = (event) => event.detail > 1 || event.composedPath().some((part) => part instanceof Element && part.matches("button, .controls")) || move(1);
  back.onclick = () => {
    move(-1);
    stage.focus();
  };
  leave.onclick = ({ detail }) => {
    if (detail < 2) tryToLeave();
    // Otherwise the space bar, which goes on, would press this again.
    stage.focus();
  };
  stage.replaceChildren(content, html("footer", {}, back, hint, leave));
  show();
  return () => {
    listening.abort();
    stage.replaceChildren();
  };
}
