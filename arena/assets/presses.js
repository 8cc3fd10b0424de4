// Makes a double click, a double tap and a held key count as one press. By the second half, another control may have
// taken the place of the first: a dialog's button, the next row's, or a card.
{
  const CONTROLS = "button, a, summary, input, select, label";
  /** These may be clicked again and again, as long as they stay what they were. */
  const REPEATABLE = "input, select, label, .replay button, .pager button, .editor button";
  /** Not every browser counts taps, so two that are this close, in milliseconds and in pixels, are a double tap. */
  const [TAP_TIME, TAP_DISTANCE] = [500, 30];

  /** @param {Event} event */
  const controlOf = ({ target }) => (target instanceof Element ? target.closest(CONTROLS) : null);
  /** @param {Event} event */
  const ignore = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  /** What the first click was on, and what that said then. */
  let first = { control: /** @type {Element | null} */ (null), words: "" };
  let lastTap = { time: -Infinity, x: 0, y: 0 };
  let isSecondTap = false;

  addEventListener("pointerdown", ({ pointerType, timeStamp: time, screenX: x, screenY: y }) => {
    isSecondTap = pointerType !== "mouse" && time - lastTap.time < TAP_TIME && Math.hypot(x - lastTap.x, y - lastTap.y) < TAP_DISTANCE;
    // Someone who taps again and again is heard again after a moment.
    if (!isSecondTap) lastTap = { time, x, y };
  }, true);

  /** @param {MouseEvent} event */
  const checkClick = (event) => {
    // A click by a key or by a script has no count.
    if (!event.detail) return;
    const control = controlOf(event);
    const words = control?.textContent ?? "";
    if (event.detail === 1 && !isSecondTap) first = { control, words };
    else if (control && !(control.matches(REPEATABLE) && (control === first.control ? words === first.words : first.control?.contains(control)))) ignore(event);
  };
  addEventListener("mousedown", checkClick, true);
  addEventListener("click", checkClick, true);

  /** @type {EventTarget | null} */
  let spaceTarget = null;
  /** @param {KeyboardEvent} event */
  const presses = (event) => (event.key === "Enter" ? controlOf(event) : event.key === " " && controlOf(event)?.matches("button, summary"));

  addEventListener("keydown", (event) => {
    if (event.key === " " && !event.repeat) spaceTarget = event.target;
    // A held Escape would close one dialog after another.
    if (event.repeat && (presses(event) || event.key === "Escape")) ignore(event);
  }, true);
  // The space bar presses a button as it comes up, wherever the focus is by then.
  addEventListener("keyup", (event) => {
    if (event.key === " " && presses(event) && event.target !== spaceTarget) ignore(event);
  }, true);
}
