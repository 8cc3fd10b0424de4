// The teacher's final run: its rubric, its progress, and the report and the marks that come of it.

/** @typedef {{login: string, name: string, status: string, mark: number | null, reason: string}} FinalMark */
/** @typedef {{state: "none" | "waiting" | "running" | "done" | "failed", progress: number | null, message: string, warnings: string[], rubric: string, column: string, has_report: boolean, has_sheet: boolean, is_outdated: boolean, total: number | null, marks: FinalMark[]}} FinalRun */

/** @param {FinalMark} row */
function markRow({ login, name, status, mark, reason }) {
  const who = html("th", { scope: "row" }, foreign(login), " ", html("small", {}, foreign(name)));
  return html("tr", { "data-id": login }, who, html("td", {}, html("b", {}, String(mark ?? "–"))), html("td", {}, status), html("td", {}, foreign(reason)));
}

function finalRun() {
  const rubric = /** @type {HTMLTextAreaElement} */ (part("rubric"));
  const column = /** @type {HTMLInputElement} */ (part("column"));
  const progress = part("progress");
  let isFormFilled = false;

  const refresh = poll(async () => {
    /** @type {FinalRun} */
    const run = await getJson("final");
    // From then on the form is the teacher's.
    if (!isFormFilled) [rubric.value, column.value] = [run.rubric, run.column];
    isFormFilled = true;
    part("final-form").hidden = false;
    const isUnderWay = run.state === "waiting" || run.state === "running";
    const tone = { none: "", waiting: "busy", running: "busy", done: "good", failed: "bad" }[run.state];
    const outdated = run.is_outdated && !isUnderWay ? ["Work has come in, or an extension has changed, since this run. Run it again before you use the marks."] : [];
    update(part("final-state"), ...(run.message ? [notice(tone, foreign(run.message))] : []), ...[...outdated, ...run.warnings].map((warning) => notice("warn", foreign(warning))));
    progress.hidden = part("stop").hidden = !isUnderWay;
    if (run.progress === null) progress.removeAttribute("value");
    else progress.setAttribute("value", String(run.progress));
    all("#mark-again, #view-report, #view-reveal, #save-report").forEach((control) => (control.hidden = !run.has_report));
    all("#run, #mark-again").forEach((control) => control.classList.toggle("closed", isUnderWay));
    part("save-sheet").hidden = !run.has_sheet;
    part("marks").hidden = !run.marks.length;
    update(part("mark-heading"), run.total === null ? "mark" : `mark, of ${run.total}`);
    updateRows(part("mark-rows"), run.marks.map(markRow));
    return isUnderWay ? 2 * BUSY_PAUSE : IDLE_PAUSE;
  });

  const start = (/** @type {boolean} */ plays) => post("final", { rubric: rubric.value, column: column.value.trim(), plays }).then(refresh);
  onPress(part("run"), () => start(true), "The run didn't start");
  onPress(part("mark-again"), () => start(false), "The marks are unchanged");
  onPress(part("stop"), async () => {
    if (!(await ask("Stop the final run?", "A new run starts from the beginning.", "Stop it"))) return;
    await post("final/stop");
    await refresh();
    part("run").focus();
  });
  onPress(part("save-report"), async () => download("report.html", await request("final/report")));
  onPress(part("save-sheet"), async () => download("marks.csv", await request("final/sheet")));
}
