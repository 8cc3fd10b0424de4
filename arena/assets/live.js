// Keeps a page current. The server draws it, with all text escaped; this only puts it in place.
{
  const [live, notice] = all("#live, #alert").reverse();
  const here = location.pathname.replace(/\/?$/, "/");
  /** @param {number} milliseconds */
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const nameField = () => /** @type {HTMLInputElement | undefined} */ (all("#name")[0]);

  /**
   * Keeps the focus and what is being typed, and lets rows glide to their new places.
   * @param {string} page
   */
  const swap = (page) => {
    const [focused, typed] = [document.activeElement?.id, nameField()?.value];
    const tops = new Map(all("[data-key]").map((row) => [row.dataset.key, row.getBoundingClientRect().top]));
    live.innerHTML = page;
    const field = nameField();
    if (field) field.value = typed ?? "";
    for (const link of all("#mine")) {
      const seat = localStorage.getItem(here);
      if (seat) filled(link, { href: seat }, []).hidden = false;
    }
    (all("#card-0")[0] ?? field)?.focus({ preventScroll: true });
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const moves = all("[data-key]").map((row) => ({ row, by: (tops.get(row.dataset.key) ?? NaN) - row.getBoundingClientRect().top }));
    for (const { row, by } of moves.filter(({ by }) => Math.abs(by) > 4 && Math.abs(by) < innerHeight)) {
      row.animate({ translate: [`0 ${by}px`, "0 0"] }, { duration: 400, easing: "ease-out" });
    }
  };

  const follow = async () => {
    let [version, shown] = ["", ""];
    for (;;) {
      try {
        const response = await fetch(`${here}now?after=${version}`, { signal: AbortSignal.timeout(20000) });
        const page = await response.text();
        if (!response.ok) throw new Error(page);
        if (!version) notice.textContent = "";
        version = response.headers.get("arena-version") ?? "";
        if (page !== shown) swap((shown = page));
      } catch {
        notice.textContent = "The arena doesn't answer. This page tries again by itself.";
        version = "";
        await pause(1500);
      }
    }
  };

  live.onclick = async ({ target }) => {
    const action = target instanceof HTMLElement ? target.dataset.post : undefined;
    if (!action) return;
    const response = await fetch(here + action, { method: "POST", body: nameField()?.value ?? "" }).catch(() => undefined);
    const answer = (await response?.text()) ?? "";
    // A seat has an address of its own, so a reload keeps it.
    if (response?.ok && answer) {
      localStorage.setItem(here, answer);
      location.replace(answer);
    }
    if (response?.ok === false) {
      notice.textContent = answer;
      await pause(2500);
      notice.textContent = "";
    }
  };
  live.onkeydown = ({ key, target }) => {
    if (key === "Enter" && target === nameField()) all("#join")[0].click();
  };
  follow();
}
