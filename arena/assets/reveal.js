// The projector's mode: from tenth place to first, a keypress at a time, and then a game among the best.

/**
 * @param {HTMLDialogElement} stage
 * @param {string} game
 * @param {Recording | null} finale
 */
function reveal(stage, game, finale) {
  const rows = all("#standings .tier .row").slice(0, 10);
  const hint = html("p", { class: "hint" }, "Any key or a click goes on. ← goes back, and Esc leaves.");
  let unveiled = 0;

  function show() {
    if (unveiled > rows.length && finale) {
      const { player, play } = replay(game, finale);
      stage.replaceChildren(html("h2", {}, "One game among the best"), player, html("p", { class: "hint" }, "One game is mostly luck, and changes no rank. Esc leaves."));
      play.focus();
      play.click();
      return;
    }
    const places = rows.map((row, index) => {
      const cells = all(".rank, .who, .score", row).map((cell) => /** @type {HTMLElement} */ (cell.cloneNode(true)));
      cells.flatMap((cell) => all("a", cell)).forEach((link) => link.removeAttribute("href"));
      const state = ["latest", "veiled"][Math.sign(rows.length - unveiled - index)] ?? "";
      return html("li", { class: `${state} ${row.classList.contains("first") ? "first" : ""}` }, ...cells);
    });
    stage.replaceChildren(html("h2", {}, `${all("h1")[0].textContent}: the first ${rows.length}`), html("ol", { "aria-live": "polite" }, ...places), hint);
    stage.focus();
  }

  /** @param {number} by */
  function move(by) {
    if (unveiled > rows.length) return;
    unveiled = Math.max(0, Math.min(rows.length + (finale ? 1 : 0), unveiled + by));
    show();
  }

  stage.tabIndex = -1;
  stage.onclick = () => move(1);
  stage.onkeydown = (event) => {
    const isForTheBrowser = event.ctrlKey || event.altKey || event.metaKey || /^(Escape|Tab|Shift|F\d+)$/.test(event.key);
    if (isForTheBrowser || unveiled > rows.length) return;
    event.preventDefault();
    if (!event.repeat) move(["ArrowLeft", "PageUp", "Backspace"].includes(event.key) ? -1 : 1);
  };
  stage.showModal();
  show();
}
