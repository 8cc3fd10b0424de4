// Copies a link out of a page, and takes one in.

/**
 * Makes `control` copy what `field` holds, and tell `result` how that went.
 * @param {HTMLInputElement} field
 * @param {HTMLElement} control
 * @param {HTMLElement} result
 */
function offerToCopy(field, control, result) {
  field.onfocus = () => field.select();
  control.onclick = async () => {
    field.focus();
    field.setSelectionRange(0, field.value.length);
    // A page that isn't served over TLS has no `navigator.clipboard`, but may copy its selection during a click.
    const isCopied = document.execCommand("copy") || (await navigator.clipboard?.writeText(field.value).then(() => true, () => false));
    result.textContent = isCopied ? "Copied." : "It is selected, for you to copy.";
    if (isCopied) control.focus();
  };
}

/**
 * A field to paste a link into, with its button.
 * @param {string} label
 * @param {RegExp} pattern What a link must match.
 * @param {string} complaint Shown if it doesn't.
 * @param {(match: RegExpMatchArray) => void} open
 */
function linkField(label, pattern, complaint, open) {
  const field = html("input", { placeholder: label, "aria-label": label, inputmode: "url", autocomplete: "off", autocapitalize: "off", spellcheck: "false", style: "flex: 1; min-width: 0" });
  const control = html("button", { class: "button" }, "Open");
  const problem = html("p", { role: "alert" });
  control.onclick = () => {
    const match = field.value.match(pattern);
    problem.textContent = match ? "" : complaint;
    if (match) open(match);
  };
  field.onkeydown = ({ key }) => {
    if (key === "Enter") control.click();
  };
  return html("div", { class: "paste" }, html("p", { style: "display: flex; gap: 0.5rem" }, field, control), problem);
}
