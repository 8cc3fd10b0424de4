// Small pieces that the student's page and the teacher's share.

/** @param {string} id */
function part(id) {
  return all(`#${id}`)[0];
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/**
 * Someone else's text, with no say in the direction of the words around it.
 * @param {string} text
 */
function foreign(text) {
  return html("bdi", {}, text);
}

/**
 * @param {string} words
 * @param {string} tone One of good, warn, bad and busy, or none.
 */
function tag(words, tone = "") {
  return html("span", { class: `tag ${tone}` }, words);
}

/**
 * @param {string} tone
 * @param {...(Node | string)} words
 */
function notice(tone, ...words) {
  return html("p", { class: `news ${tone}` }, ...words);
}

/**
 * Opens a dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {string} kind
 * @param {...Node} children
 */
function openDialog(title, kind, ...children) {
  const dialog = html("dialog", { class: kind, "aria-label": title }, html("h2", {}, foreign(title)), ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A button that closes the dialog that it is in.
 * @param {string} words
 * @param {string} answer
 */
function closeButton(words, answer = "") {
  const control = html("button", { class: answer ? "button yes" : "close" }, words);
  control.onclick = () => control.closest("dialog")?.close(answer);
  return control;
}

/**
 * Whether the reader agrees. The focus starts on "Cancel", so a stray Enter does no harm.
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
function ask(question, consequence, yes) {
  const dialog = openDialog(question, "question", html("p", {}, consequence), html("p", { class: "buttons" }, closeButton("Cancel"), closeButton(yes, "yes")));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")));
}

/**
 * @param {string} title
 * @param {string} text
 */
function tell(title, text) {
  openDialog(title, "question", html("p", { role: "alert" }, foreign(text)), html("p", { class: "buttons" }, closeButton("Close")));
}

/**
 * Runs `work` for a click, but not while it is still running.
 * The button is never disabled, since that would drop the focus.
 * @template {HTMLElement} E
 * @param {E} control
 * @param {() => unknown} work
 * @param {string} failure The heading over the server's reason, if it refuses.
 */
function onPress(control, work, failure = "That didn't work") {
  let isRunning = false;
  control.onclick = async () => {
    if (isRunning) return;
    isRunning = true;
    // A button without an id is drawn again by polling, and `update` would replace it if it looked different.
    if (control.id) control.setAttribute("aria-busy", "true");
    await explained(work, failure);
    control.removeAttribute("aria-busy");
    isRunning = false;
  };
  return control;
}

/**
 * @param {() => unknown} work
 * @param {string} failure
 */
async function explained(work, failure) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof RequestFailed)) reportError(error);
    else if (session.token) tell(failure, error.message);
  }
}

/**
 * @param {string} words
 * @param {string} kind
 * @param {() => unknown} work
 * @param {string} [failure]
 */
function button(words, kind, work, failure) {
  return onPress(html("button", { class: kind }, words), work, failure);
}

/**
 * Saves bytes as a file. Their type is dropped, so that no browser shows a student's file as a page of this site.
 * @param {string} name
 * @param {Blob | string} content
 */
function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @param {string} title
 * @param {string} advice
 * @param {string} link
 */
function showLink(title, advice, link) {
  const field = html("input", { readonly: "", value: link, "aria-label": "Link" });
  const result = html("span", { role: "status" });
  const copy = html("button", { class: "button copy" }, "Copy");
  offerToCopy(field, copy, result);
  const isLocal = /^\w+:\/\/(localhost|127(\.\d+){3}|\[::1\])[:/]/.test(link);
  const warning = isLocal ? [notice("warn", "Only the server's own machine can open this link. For others, start the server with --url or --bind.")] : [];
  openDialog(title, "question link", html("p", {}, advice), field, ...warning, html("p", { class: "buttons" }, result, closeButton("Close"), copy));
}
