// Finds someone on a leaderboard, and says where they stand.

/**
 * Marks what the words match, among the rows and the files beside them. A whole name beats a part of a longer one.
 * @param {HTMLElement} board
 * @param {string} words
 */
function findRow(board, words) {
  // An entry has the name of its file, without the ending.
  const wanted = folded(words.trim()).replace(/(.)\.(so|py|java|jar|class|c|rs)$/, "$1");
  all(".own", board).forEach((match) => match.classList.remove("own"));
  if (!wanted) return { match: undefined, answer: "" };
  const places = all(".tier .row, .reasons dt, .news b", board);
  const names = (/** @type {HTMLElement} */ place) => all("bdi", place).map((name) => folded(name.textContent ?? ""));
  const exact = places.filter((place) => names(place).includes(wanted));
  const matches = exact.length ? exact : places.filter((place) => isFoundBy(names(place).join(" "), wanted));
  matches.forEach((match) => match.classList.add("own"));
  const [match] = matches;
  if (!match) return { match, answer: "No match." };
  const name = isolated(all("bdi", match)[0].textContent ?? "");
  const others = new Set(matches.map((other) => names(other)[0])).size - 1;
  return { match, answer: `${name}: ${whereItStands(match, board)}${others ? ` (and ${others} more)` : ""}` };
}

/**
 * @param {HTMLElement} match
 * @param {HTMLElement} board
 */
function whereItStands(match, board) {
  if (match.matches("dt")) return match.nextElementSibling?.textContent;
  if (!match.matches(".row")) return match.closest(".news")?.getAttribute("data-state");
  const [rank, score] = all(".rank, .score", match).map((cell) => cell.textContent?.trim());
  return `${rank} of ${all(".tier .row", board).length}, with ${score}`;
}
