// The card table's page.
{
  const [notice] = all("#alert");
  const [live] = all("#live");
  const TITLE = document.title;
  const nameField = () => /** @type {HTMLInputElement | undefined} */ (all("#name")[0]);
  /** When the drawing came, which says how much of the turn was left then. */
  let drawnAt = 0;
  /** It outlasts its field, which goes when a game starts before its owner has a seat. */
  let typedName = "";
  /** The controls whose requests are under way. */
  const busy = new WeakSet();

  const showNoTable = () => {
    all("#live, #invitation").forEach((part) => part.remove());
    const [gone] = all("#gone");
    if (ownSeat.wasTaken()) all("h1", gone)[0].textContent = "Your seat is gone";
    const complaint = "That isn't a whole invitation. One starts with http, and ends in a long code.";
    gone.append(linkField("The new invitation", /https?:\/\/[^\s/]+\/[0-9a-f]{32}/, complaint, ([link]) => location.assign(`${link}/`)));
    gone.hidden = false;
    document.title = TITLE;
  };

  const showCountdown = () => {
    for (const clock of all("#countdown")) {
      const left = Math.max(0, Number(clock.dataset.left) - (performance.now() - drawnAt) / 1000);
      clock.textContent = String(Math.ceil(left));
      clock.style.setProperty("--left", String(left / Number(clock.dataset.of)));
      clock.classList.toggle("urgent", left <= 10);
    }
  };

  /** @param {string} page */
  const show = (page) => {
    const firstChoice = () => all("#card-0, #name")[0];
    const earlierChoice = firstChoice();
    const drawing = html("template", {});
    drawing.innerHTML = page;
    typedName = nameField()?.value ?? typedName;
    redraw(live, drawing.content);
    const field = nameField();
    if (field && field.value !== typedName) field.value = typedName;
    drawnAt = performance.now();
    showCountdown();
    if (all(".mine").length) ownSeat.noteTaken();
    document.title = all("#card-0").length ? `Your turn · ${TITLE}` : TITLE;
    if (firstChoice() !== earlierChoice && !document.activeElement?.matches("input")) firstChoice()?.focus({ preventScroll: true });
  };

  /** @param {string} words */
  const say = async (words) => {
    notice.textContent = words;
    await pause(4000);
    if (notice.textContent === words) notice.textContent = "";
  };

  /** @param {HTMLElement} control */
  const send = async (control) => {
    if (busy.has(control)) return;
    busy.add(control);
    const action = control.dataset.post;
    try {
      const body = action === "join" ? nameField()?.value : "";
      const response = await fetch(HERE + action, { method: "POST", headers: ownSeat.headers, body, signal: AbortSignal.timeout(30000) });
      // A click on a card whose turn has just ended needs no answer, since the table shows what happened.
      if (response.status === 409 && control.matches(".card")) return;
      if (!response.ok) say(await response.text());
      else if (action === "join" && !ownSeat.isKept) say("This browser lets the page store nothing, so a reload would lose your seat.");
    } catch {
      if (control.isConnected) say("The arena didn't answer. Try again.");
    } finally {
      busy.delete(control);
    }
  };

  if (live) {
    offerToCopy(/** @type {HTMLInputElement} */ (all("#link")[0]), all("#copy")[0], all("#copied")[0]);
    follow(show, { headers: ownSeat.headers, onGone: showNoTable });
    setInterval(showCountdown, 250);
    live.onclick = ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.post) send(target);
    };
    live.onkeydown = ({ key, target }) => {
      if (key === "Enter" && target === nameField()) all("#join")[0].click();
      const cards = all("button.card");
      const index = cards.findIndex((card) => card === target);
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step && index >= 0) cards.at((index + step) % cards.length)?.focus();
    };
  } else showNoTable();
}
