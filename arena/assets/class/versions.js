// The list of one student's tries and submissions.

/** @param {Version} version */
function versionTag({ kind, status, counts, is_late }) {
  if (status === "waiting") return tag("being checked", "busy");
  if (status === "refused") return tag(kind === "try" ? "needs a fix" : "refused", "bad");
  if (counts) return is_late ? tag("counts, as late", "warn") : tag("counts", "good");
  return tag(kind === "try" ? "plays" : is_late ? "late, replaced" : "replaced");
}

/** @param {{score: string, margin: string}} estimate */
function scoreWithMargin({ score, margin }) {
  return [html("b", {}, score), " ", html("small", {}, margin)];
}

/**
 * @param {Version} version
 * @param {boolean} isShown Whether its outcome is the one on show.
 * @param {HTMLElement[]} buttons
 */
function versionRow(version, isShown, buttons) {
  const { id, kind, file, arrived, counts, score } = version;
  const save = button("Download", "small", async () => download(file, await request(`${versionPath(version)}/file`)));
  return html(
    "li",
    { "data-id": id, class: `${kind}${counts ? " counts" : ""}${isShown ? " shown" : ""}` },
    html("span", { class: "what" }, html("b", {}, kind === "try" ? "Tried" : "Handed in"), " ", localTime(arrived), " ", html("small", {}, foreign(file))),
    html("span", { class: "state" }, versionTag(version)),
    html("span", { class: "result" }, ...(score ? scoreWithMargin(score) : []), score?.place ? html("small", {}, ` · place ${score.place}`) : ""),
    html("span", { class: "buttons" }, ...buttons, save),
  );
}
