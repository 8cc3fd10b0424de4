// The report's search, among the ranked entries and the files that were left out.

/** So few matches are opened, since their reader came for the details. */
const MOST_OPENED = 3;

/**
 * @param {[string, string, string][]} leftOut Each one's file, kind and reason.
 * @param {(name: string) => void} onFound It is told of the best entry that matches.
 */
function offerSearch(leftOut, onFound) {
  const field = /** @type {HTMLInputElement} */ (all("#filter")[0]);
  const [found] = all("#found");
  const entries = /** @type {HTMLDetailsElement[]} */ (all("#entries details"));

  /**
   * @param {HTMLElement[]} ranked
   * @param {typeof leftOut} files
   */
  function tell(ranked, files) {
    if (!ranked.length && !files.length) return [html("p", {}, html("b", {}, "No match"), ` for “${isolated(field.value.trim())}”. ${found.dataset.advice}`)];
    const count = ranked.length === 1 ? "1 ranked entry matches." : `${ranked.length || "No"} ranked entries match.`;
    const links = ranked.length > MOST_OPENED ? [] : ranked.flatMap(({ id, dataset }) => [" ", html("a", { href: `#${id}` }, "More on ", html("bdi", {}, dataset.key ?? ""))]);
    const reasons = files.flatMap(([file, kind, reason]) => [html("dt", {}, html("bdi", {}, file), " was left out ", html("span", { class: "tag" }, kind)), html("dd", {}, html("bdi", {}, reason))]);
    return [html("p", {}, count, ...links), html("dl", { class: "reasons" }, ...reasons)];
  }

  field.oninput = () => {
    const isAsked = field.value.trim() !== "";
    const ranked = entries.filter((entry) => isFoundBy(entry.dataset.words ?? "", field.value));
    const names = new Set(ranked.map((entry) => entry.dataset.key));
    all("main [data-key]").forEach((part) => (part.hidden = !names.has(part.dataset.key)));
    all(".tier").forEach((tier) => (tier.hidden = all(".row", tier).every((row) => row.hidden)));
    all("#chart, #head-to-head, #scores").forEach((part) => (part.hidden = !ranked.length));
    found.replaceChildren(...(isAsked ? tell(ranked, leftOut.filter(([file]) => isFoundBy(file, field.value))) : []));
    if (isAsked && ranked.length <= MOST_OPENED) ranked.forEach((entry) => (entry.open = true));
    if (isAsked && ranked.length) onFound(ranked[0].dataset.key ?? "");
  };
}
