// Wires the report's parts to its data.
{
  /** @type {Leads & {game: string, wins: string, tiers: Tier[], left_out: [string, string, string][], recordings: Recording[], finale: Recording | null}} */
  const data = JSON.parse(all("#data")[0].textContent ?? "");
  const cinema = /** @type {HTMLDialogElement} */ (all("#cinema")[0]);
  const [heat] = all("#heat");
  const oneEntry = heat ? leadsOfOne(data) : null;
  if (oneEntry) heat.append(heatMap(data, oneEntry.choose), oneEntry.part);
  offerSearch(data.left_out, (name) => oneEntry?.choose(data.names.indexOf(name)));

  for (const button of all("[data-game]")) {
    button.onclick = () => {
      const recording = data.recordings.find(({ id }) => id === button.dataset.game);
      if (!recording) return;
      const { player, play } = replay(data.game, recording);
      const close = html("button", {}, "Close");
      close.onclick = () => cinema.close();
      all(".controls", player)[0].append(close);
      cinema.replaceChildren(player);
      cinema.showModal();
      play.focus();
    };
  }
  cinema.onclose = () => cinema.open || cinema.replaceChildren();

  /** @type {(() => void) | null} */
  let endReveal = null;
  window.onhashchange = () => {
    const [wasRevealing, isRevealing] = [endReveal !== null, location.hash === "#reveal"];
    endReveal?.();
    if (isRevealing) cinema.close();
    document.documentElement.classList.toggle("revealing", isRevealing);
    endReveal = isRevealing ? reveal(all("#stage")[0], data) : null;
    const target = document.getElementById(location.hash.slice(1));
    if (target instanceof HTMLDetailsElement) target.open = true;
    // The browser couldn't scroll to it while it was hidden.
    if (wasRevealing) target?.scrollIntoView();
  };
  window.dispatchEvent(new Event("hashchange"));
}
