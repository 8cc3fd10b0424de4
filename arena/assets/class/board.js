// Keeps a leaderboard current. The server draws it, with all text escaped.

/**
 * Returns a function that fetches the board and shows it.
 * @param {HTMLElement} place
 * @param {string} path
 * @param {() => string | null} ownName The name of the row to mark.
 */
function leaderboard(place, path, ownName = () => null) {
  let shown = "";
  return async () => {
    const board = await getText(path).catch((error) => {
      if (error.status !== 403) throw error;
      return '<p class="lead">The leaderboard is hidden from students.</p>';
    });
    const selection = getSelection();
    const isBeingRead = selection && !selection.isCollapsed && place.contains(selection.anchorNode);
    if (board !== shown && !isBeingRead) place.innerHTML = shown = board;
    const own = all("[data-key]", place).find((row) => row.dataset.key === ownName());
    if (!own || own.classList.contains("own")) return;
    own.classList.add("own");
    all(".who", own)[0].prepend(tag("you"), " ");
  };
}
