// The projector's mode: from tenth place to first, a keypress at a time, and then a game among the best.

/**
 * @param {HTMLDialogElement} stage
 * @param {string} game
 * @param {Recording | null} finale
 */
function reveal(stage, game, finale) {
  // Entries that share a rank are unveiled together, and all of them.
  const everyTier = all("#standings .tier").map((tier) => all(".row", tier));
  const tiers = everyTier.filter((_, index) => everyTier.slice(0, index).flat().length < 10);
  const count = tiers.flat().length;
  const columns = Math.min(4, Math.ceil(count / 14));
  const hint = html("p", { class: "hint" }, "Any key or a click goes on. ← goes back, and Esc leaves.");
  let unveiled = 0;

  function show() {
    if (unveiled > tiers.length && finale) {
      const { player, play } = replay(game, finale);
      stage.replaceChildren(html("h2", {}, "One game among the best"), player, html("p", { class: "hint" }, "One game is mostly luck, and changes no rank. Esc leaves."));
      play.focus();
      play.click();
      return;
    }
    const places = tiers.flatMap((rows, index) => rows.map((row) => {
      const cells = all(".rank, .who, .score", row).map((cell) => /** @type {HTMLElement} */ (cell.cloneNode(true)));
      cells.flatMap((cell) => all("a", cell)).forEach((link) => link.removeAttribute("href"));
      const state = ["latest", "veiled"][Math.sign(tiers.length - unveiled - index)] ?? "";
      return html("li", { class: `${state} ${row.classList.contains("first") ? "first" : ""}` }, ...cells);
    }));
    const style = `columns:${columns};font-size:${Math.max(0.4, Math.min(1 / Math.sqrt(columns), 10 / Math.ceil(count / columns)))}em`;
    stage.replaceChildren(html("h2", {}, `${all("h1")[0].textContent}: the first ${count}`), html("ol", { "aria-live": "polite", style }, ...places), hint);
    stage.focus();
  }

  /** @param {number} by */
  function move(by) {
    if (unveiled > tiers.length) return;
    unveiled = Math.max(0, Math.min(tiers.length + (finale ? 1 : 0), unveiled + by));
    show();
  }

  stage.tabIndex = -1;
  stage.onclick = () => move(1);
  stage.onkeydown = (event) => {
    const isForTheBrowser = event.ctrlKey || event.altKey || event.metaKey || /^(Escape|Tab|Shift|F\d+)$/.test(event.key);
    if (isForTheBrowser || unveiled > tiers.length) return;
    event.preventDefault();
    if (!event.repeat) move(["ArrowLeft", "PageUp", "Backspace"].includes(event.key) ? -1 : 1);
  };
  stage.showModal();
  show();
}
