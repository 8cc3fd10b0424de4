// Keeps a leaderboard current. The server draws it, with all text escaped.

/**
 * Returns a function that fetches the board, and hands it to `show` if it has changed.
 * @param {string} path
 * @param {(drawing: string) => void} show
 * @param {() => unknown} mustWait
 */
function leaderboard(path, show, mustWait = () => false) {
  let shown = "";
  return async () => {
    const board = await getText(path).catch((error) => {
      if (error.status !== 403) throw error;
      return '<p class="lead">The leaderboard is hidden from students.</p>';
    });
    if (board !== shown && !mustWait()) show((shown = board));
  };
}

/**
 * The same for the board that is a part of the page.
 * @param {() => string | null} ownName The name of the row to mark.
 */
function boardOnPage(ownName = () => null) {
  const place = part("board");
  const isBeingRead = () => getSelection()?.isCollapsed === false && place.contains(getSelection()?.anchorNode ?? null);
  const fetchBoard = leaderboard("board", (drawing) => withGliding(place, () => (place.innerHTML = drawing)), isBeingRead);
  return async () => {
    await fetchBoard();
    const own = all("[data-key]", place).find((row) => row.dataset.key === ownName());
    if (!own || own.classList.contains("own")) return;
    own.classList.add("own");
    all(".who", own)[0].prepend(tag("you"), " ");
  };
}

/**
 * Opens the students' board on the whole screen. Returns its dialog, and a function that brings it up to date.
 * @param {string} title
 */
function boardOnProjector(title) {
  const screen = html("div", { tabindex: -1, autofocus: "" });
  const fetchBoard = leaderboard("board?public", leaderboardScreen(screen));
  all(".screen-tools", screen)[0].append(closeButton("Close"));
  // Behind the dialog, nobody would see that the server doesn't answer.
  const notice = part("alert");
  const dialog = openDialog(title, "projector", screen, notice);
  dialog.addEventListener("close", () => document.body.prepend(notice));
  return { dialog, fetchBoard };
}
