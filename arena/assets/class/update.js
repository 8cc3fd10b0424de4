// Brings parts of the page up to date, and leaves alone what hasn't changed, so that polling keeps the focus and a selection.

/**
 * Makes these the children of `place`. A child that looks the same stays, with the handlers that it has.
 * @param {Element} place
 * @param {...(Node | string)} children
 */
function update(place, ...children) {
  const focused = document.activeElement;
  const hadFocus = place.contains(focused);
  const old = [...place.childNodes];
  for (const [index, child] of children.entries()) {
    const node = typeof child === "string" ? new Text(child) : child;
    if (!old[index]) place.append(node);
    else if (!old[index].isEqualNode(node)) old[index].replaceWith(node);
  }
  old.slice(children.length).forEach((node) => node.remove());
  if (!hadFocus || !focused || focused.isConnected) return;
  const controls = all("button, a", /** @type {HTMLElement} */ (place));
  (controls.find((control) => control.textContent === focused.textContent) ?? controls[0])?.focus({ preventScroll: true });
}

/**
 * The same for a list whose rows come, go and move. A row stays the same element for as long as its `data-id` is there.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
function updateRows(list, rows) {
  const wanted = new Set(rows.map((row) => row.dataset.id));
  const old = new Map(all(":scope > *", list).map((row) => [row.dataset.id, row]));
  for (const [id, row] of old) if (!wanted.has(id)) row.remove();
  let next = list.firstElementChild;
  for (const row of rows) {
    const kept = old.get(row.dataset.id) ?? row;
    if (kept !== row) {
      kept.className = row.className;
      update(kept, ...row.childNodes);
    }
    if (kept === next) next = kept.nextElementSibling;
    else list.insertBefore(kept, next);
  }
}
