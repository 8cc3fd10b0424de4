// A leaderboard that has a whole screen. On a wide one it fits its rows into columns, and turns pages if they are too many.

/** A narrower or lower window scrolls instead. */
const WIDE_SCREEN = "(min-width: 900px) and (min-height: 500px)";
const SECONDS_PER_PAGE = 10;
/** A row's least height, the least width of a column, and that of one with an axis, in the height of the letters. */
const [ROW_HEIGHT, COLUMN_WIDTH, WIDTH_WITH_AXIS] = [1.6, 20, 44];
/** The height of the letters, as a share of the window's. */
const [SMALLEST_LETTERS, LARGEST_LETTERS] = [1 / 60, 1 / 33];
/** A column that is narrower than this leaves out the ±, so that names which begin alike can be told apart. */
const WIDTH_WITH_MARGIN = 23;
const MOST_COLUMNS = 4;

/**
 * The columns that give the largest letters, or as many rows as fit with the smallest.
 * @param {number} rows
 * @param {{width: number, height: number}} space
 */
function layoutFor(rows, { width, height }) {
  const smallest = Math.max(13, SMALLEST_LETTERS * innerHeight);
  const choices = Array.from({ length: MOST_COLUMNS }, (_, index) => {
    const columns = index + 1;
    const lines = columns === 1 ? rows + 1 : Math.ceil(rows / columns);
    const widest = width / (columns === 1 ? WIDTH_WITH_AXIS : columns * COLUMN_WIDTH);
    return { columns, lines, letters: Math.min(height / lines / ROW_HEIGHT, widest, LARGEST_LETTERS * innerHeight) };
  });
  // One more column has to be worth the narrower rows.
  const best = choices.reduce((best, next) => (next.letters > 1.1 * best.letters || best.letters < smallest ? next : best));
  if (best.letters >= smallest) return best;
  const letters = 1.2 * smallest;
  const columns = Math.max(2, Math.min(MOST_COLUMNS, Math.floor(width / letters / COLUMN_WIDTH)));
  const pages = Math.ceil(rows / columns / Math.max(1, Math.floor(height / letters / ROW_HEIGHT)));
  return { columns, lines: Math.ceil(rows / columns / pages), letters };
}

/**
 * Puts a drawing in its place, and lets the rows glide from where they were.
 * @param {HTMLElement} place
 * @param {() => void} redraw
 */
function withGliding(place, redraw) {
  const corners = () => all("[data-key]", place).map((row) => ({ row, corner: row.getBoundingClientRect() }));
  const before = new Map(corners().map(({ row, corner }) => [row.dataset.key, corner]));
  redraw();
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const { row, corner } of corners()) {
    const from = before.get(row.dataset.key) ?? corner;
    const by = from.y - corner.y;
    // A row that changes its column would cross all the others.
    if (Math.abs(from.x - corner.x) > 4 || Math.abs(by) < 4 || Math.abs(by) > innerHeight) continue;
    row.animate({ translate: [`0 ${by}px`, "0 0"] }, { duration: 400, easing: "ease-out" });
  }
}

/**
 * Returns a function that shows each new drawing from the server. It stops by itself once it is off the page.
 * @param {HTMLElement} screen
 * @param {string} [memory] The key under which the browser remembers who was looked for.
 */
function leaderboardScreen(screen, memory) {
  const search = html("input", { type: "search", class: "find", placeholder: "Find your row", "aria-label": "Find your row", maxlength: 100, autocomplete: "off" });
  const found = html("output", { class: "found" });
  const [back, stop, next] = ["Previous", "Stop turning", "Next"].map((words) => html("button", {}, words));
  const number = html("span", { class: "page-number" });
  const pager = html("span", { class: "pager", hidden: "" }, number, back, next, stop);
  const board = html("div", { class: "drawing" });
  screen.classList.add("screen");
  screen.replaceChildren(html("div", { class: "screen-tools" }, search, found, pager), board);
  let [page, pages, rowsPerPage, isTurning] = [0, 1, Infinity, true];
  search.value = (memory && recall(memory)) || "";

  function layOut() {
    const isFitted = screen.classList.toggle("fitted", matchMedia(WIDE_SCREEN).matches);
    const [chart] = all(".chart", board);
    const rows = all(".tier .row", board);
    chart?.removeAttribute("style");
    [pages, rowsPerPage] = [1, Infinity];
    if (chart && isFitted) {
      const space = chart.getBoundingClientRect();
      const { columns, lines, letters } = layoutFor(rows.length, space);
      const row = Math.floor(Math.min(space.height / lines, 1.4 * ROW_HEIGHT * letters));
      chart.style.cssText = `--row:${row}px;font-size:${letters}px;column-count:${columns};max-height:${lines * row + 1}px`;
      chart.classList.toggle("split", columns > 1);
      chart.classList.toggle("narrow", columns > 1 && space.width / columns / letters < WIDTH_WITH_MARGIN);
      rowsPerPage = columns * lines;
      pages = Math.ceil(rows.length / rowsPerPage);
    }
    const { match, answer } = findRow(board, search.value);
    if (found.textContent !== answer) found.textContent = answer;
    turnTo(match && rows.includes(match) ? Math.floor(rows.indexOf(match) / rowsPerPage) : Math.min(page, pages - 1));
    return match;
  }

  /** @param {number} wanted */
  function turnTo(wanted) {
    page = (wanted + pages) % pages;
    const rows = all(".tier .row", board);
    rows.forEach((row, index) => (row.hidden = Math.floor(index / rowsPerPage) !== page));
    pager.hidden = pages === 1;
    number.textContent = `Page ${page + 1} of ${pages}`;
    stop.textContent = isTurning ? "Stop turning" : "Turn by itself";
  }

  /** @param {number} by */
  function turnByHand(by) {
    isTurning = false;
    // Otherwise the next drawing would turn back to the row that was looked for.
    search.value = "";
    if (memory) remember(memory, "");
    layOut();
    turnTo(page + by);
  }

  search.oninput = () => {
    if (memory) remember(memory, search.value);
    layOut()?.scrollIntoView({ block: "center" });
  };
  back.onclick = () => turnByHand(-1);
  next.onclick = () => turnByHand(1);
  stop.onclick = () => {
    isTurning = !isTurning;
    turnTo(page);
  };
  const leaving = new AbortController();
  addEventListener("resize", layOut, leaving);
  addEventListener("keydown", ({ key, target, altKey }) => {
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[key];
    if (by && pages > 1 && !altKey && target !== search) turnByHand(by);
  }, leaving);
  const timer = setInterval(() => {
    if (!screen.isConnected) {
      leaving.abort();
      clearInterval(timer);
    } else if (isTurning && !search.value.trim()) {
      turnTo(page + 1);
      // Nobody can scroll a projector's list of files.
      for (const list of all("aside:not(:hover, :focus)", board)) {
        const isAtEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
        list.scrollTop = isAtEnd ? 0 : list.scrollTop + 0.85 * list.clientHeight;
      }
    }
  }, 1000 * SECONDS_PER_PAGE);

  return (/** @type {string} */ drawing) => withGliding(board, () => {
    const isFirst = !board.hasChildNodes();
    const [list] = all("aside", board);
    const [scrolled, hadFocus] = [list?.scrollTop ?? 0, list === document.activeElement];
    board.innerHTML = drawing;
    const match = layOut();
    for (const list of all("aside", board)) {
      list.scrollTop = scrolled;
      if (hadFocus) list.focus({ preventScroll: true });
    }
    if (isFirst) match?.scrollIntoView({ block: "center" });
  });
}
