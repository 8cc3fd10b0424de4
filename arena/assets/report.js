// Wires the report's parts to its data.
{
  /** @type {{game: string, names: string[], leads: (number | null)[][], places: number, recordings: Recording[], finale: Recording | null}} */
  const data = JSON.parse(all("#data")[0].textContent ?? "");
  const [cinema, stage] = /** @type {HTMLDialogElement[]} */ (all("#cinema, #stage"));
  all("#heat")[0]?.append(...heatMap(data.names, data.leads, data.places));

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
  stage.onclose = () => {
    stage.replaceChildren();
    location.hash = "standings";
  };

  for (const filter of /** @type {HTMLInputElement[]} */ (all("#filter"))) {
    filter.oninput = () => {
      const wanted = filter.value.trim().toLowerCase();
      const rows = all("#standings [data-key]").filter((row) => all(".who", row)[0].textContent?.toLowerCase().includes(wanted));
      const names = new Set(rows.map((row) => row.dataset.key));
      all("[data-key]").forEach((part) => (part.hidden = !names.has(part.dataset.key)));
      all(".tier").forEach((tier) => (tier.hidden = all(".row", tier).every((row) => row.hidden)));
    };
  }

  window.onhashchange = () => {
    const target = document.getElementById(location.hash.slice(1));
    if (target instanceof HTMLDetailsElement) target.open = true;
    if (location.hash === "#reveal") reveal(stage, data.game, data.finale);
  };
  window.dispatchEvent(new Event("hashchange"));
}
