// The card table's page.
{
  const [notice, live] = all("#alert, #live");
  const nameField = () => /** @type {HTMLInputElement | undefined} */ (all("#name")[0]);

  // The focus and what is being typed outlast each new drawing.
  follow((page) => {
    const [focused, typed] = [document.activeElement?.id, nameField()?.value];
    live.innerHTML = page;
    const field = nameField();
    if (field) field.value = typed ?? "";
    for (const link of all("#mine")) {
      const seat = localStorage.getItem(HERE);
      if (seat) filled(link, { href: seat }, []).hidden = false;
    }
    (all("#card-0")[0] ?? field)?.focus({ preventScroll: true });
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  });

  live.onclick = async ({ target }) => {
    const action = target instanceof HTMLElement ? target.dataset.post : undefined;
    if (!action) return;
    const response = await fetch(HERE + action, { method: "POST", body: nameField()?.value ?? "" }).catch(() => undefined);
    const answer = (await response?.text()) ?? "";
    // A seat has an address of its own, so a reload keeps it.
    if (response?.ok && answer) {
      localStorage.setItem(HERE, answer);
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
}
