// Shows what came of one version: its errors, its score, the findings of the check, its lost games and its receipt.

/**
 * The heading, and its tone.
 * @param {Version} version
 */
function verdictOf({ kind, status, counts, is_late }) {
  if (kind === "try") return { waiting: ["Trying it…", "busy"], accepted: ["It plays", "good"], refused: ["It needs a fix", "bad"] }[status];
  if (status === "waiting") return ["Received, and being checked…", "busy"];
  if (status === "refused") return ["Refused, so it doesn't count", "bad"];
  if (!counts) return ["Handed in, but another version counts", ""];
  return is_late ? ["Handed in late", "warn"] : ["Handed in, and it counts", "good"];
}

/**
 * The server's message, unless it only repeats the errors that are listed under it.
 * @param {Outcome} outcome
 */
function messageOf({ message, marks }) {
  if (!marks.length || !message.includes(marks[0].text)) return message;
  return marks.length === 1 ? `There is an error at line ${marks[0].line}.` : `Start with the error at line ${marks[0].line}, since it may cause the others.`;
}

/**
 * @param {Score} score
 * @param {string} wins
 */
function scoreParts({ score, margin, place, of, best, worst, note, opponents }, wins) {
  /** @type {(name: string, value: string, rest: string) => HTMLElement} */
  const figure = (name, value, rest) => html("span", {}, html("small", {}, name), " ", html("b", {}, value), ` ${rest} `);
  const figures = [...(place === null ? [] : [figure("estimated place", String(place), `of ${of}`)]), figure(wins, score, margin)];
  const range = best === worst ? "" : `Places ${best} to ${worst} are too close to call. `;
  return [html("p", { class: "figures" }, ...figures), html("p", { class: "hint" }, range, foreign(note)), ...opponents.map((sentence) => html("p", { class: "opponents" }, foreign(sentence)))];
}

/** @param {Finding} finding */
function findingItem({ fault, what, games, example, cure }) {
  const heading = html("p", {}, fault ? tag("fault", "bad") : tag("advice", "warn"), " ", html("b", {}, foreign(what)), games ? html("small", {}, ` in ${counted(games, "game")}`) : "");
  return html("li", {}, heading, example && html("pre", {}, example), cure && html("p", {}, html("small", {}, "How to fix it: "), foreign(cure)));
}

/** @param {Version} version */
function receiptParts({ id, file, arrived, sha256, is_late }) {
  const text = `Receipt\nFile: ${file}\nArrived: ${arrived}${is_late ? " (late)" : ""}\nId: ${id}\nSHA-256: ${sha256}\n`;
  /** @type {[string, Node][]} */
  const facts = [["Arrived", localTime(arrived)], ["Id", html("code", {}, id)], ["SHA-256", html("code", {}, sha256)]];
  const list = html("dl", {}, ...facts.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
  return [html("h3", {}, "Receipt"), list, button("Save the receipt", "small", () => download(`receipt-${id}.txt`, text))];
}

/**
 * @param {string} kind
 * @param {LostGame} game
 */
function watch(kind, { title, recording, prints }) {
  const { player, play } = replay(kind, recording);
  const printed = prints.length ? [html("h3", {}, "What it printed in this game"), html("pre", { class: "printed", tabindex: 0 }, prints.join("\n"))] : [html("p", { class: "hint" }, "It printed nothing in this game.")];
  openDialog(title, "cinema", closeButton("Close"), player, ...printed);
  play.focus();
}

/**
 * Fills `place` with an empty outcome, and returns the function that shows one there.
 * @param {HTMLElement} place
 * @param {Course} course
 * @param {(version: Version, mark: Mark) => unknown} goTo
 */
function outcomePanel(place, { game }, goTo) {
  const verdict = html("div", { class: "verdict", "aria-live": "polite", "aria-atomic": "true" });
  const [errors, findings, games, working, receipt] = ["errors", "findings", "games", "working", "receipt"].map((name) => html("div", { class: name }));
  const printed = html("pre", { class: "printed", tabindex: 0 });
  const prints = html("details", { class: "prints", hidden: "" }, html("summary", {}, "What it printed"), printed);
  place.append(verdict, errors, findings, prints, games, working, receipt);
  let shownId = "";

  /**
   * @param {HTMLElement} section
   * @param {string} heading
   * @param {HTMLElement[]} items
   */
  const list = (section, heading, items) => update(section, ...(items.length ? [html("h3", {}, heading), html("ul", {}, ...items)] : []));

  /** @param {Outcome} outcome */
  return (outcome) => {
    // Two versions can have buttons that look the same, and `update` would keep the wrong one's.
    if (outcome.id !== shownId) [errors, games, receipt].forEach((section) => section.replaceChildren());
    shownId = outcome.id;
    const [heading, tone] = verdictOf(outcome);
    const isTry = outcome.kind === "try";
    place.dataset.tone = tone;
    place.dataset.id = outcome.id;
    update(
      verdict,
      html("p", { class: "kicker" }, isTry ? "Only a try" : "Submission", " · ", foreign(outcome.file), " · ", localTime(outcome.arrived)),
      html("h2", {}, heading),
      html("p", { class: "message" }, foreign(messageOf(outcome))),
      ...(outcome.score ? scoreParts(outcome.score, game.wins) : []),
    );
    const errorItem = (/** @type {Mark} */ mark) => {
      const where = outcome.language ? button(`Line ${mark.line}`, "small", () => goTo(outcome, mark)) : html("b", {}, foreign(mark.file), `, line ${mark.line}`);
      return html("li", {}, where, " ", html("samp", {}, mark.text));
    };
    list(errors, counted(outcome.marks.length, "error"), outcome.marks.map(errorItem));
    list(findings, "What the check found", outcome.findings.map(findingItem));
    list(games, "Games to learn from", outcome.games.map((lost, index) => html("li", {}, button(`Watch game ${index + 1}`, "small", () => watch(game.kind, lost)), " ", foreign(lost.title))));
    prints.hidden = !outcome.prints.length;
    update(printed, outcome.prints.join("\n"));
    update(working, ...(outcome.is_busy ? [html("p", { class: "hint" }, html("i", { class: "spinner" }), "More is on its way.")] : []));
    update(receipt, ...(isTry ? [] : receiptParts(outcome)));
  };
}

/**
 * Returns a function that gives a listed version's outcome, and asks the server only if there may be news.
 * @returns {(version: Version) => Promise<Outcome>}
 */
function outcomeFetcher() {
  /** @type {{listed: string, outcome: Outcome} | undefined} */
  let last;
  return async (version) => {
    const listed = JSON.stringify(version);
    if (last?.listed !== listed || last.outcome.is_busy) last = { listed, outcome: await getJson(versionPath(version)) };
    return last.outcome;
  };
}
