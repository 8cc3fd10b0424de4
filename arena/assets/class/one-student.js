// The teacher's view of one student: their versions and source, their extension and their link.

/**
 * A time as an input of the type datetime-local takes it, which is in this computer's time zone.
 * @param {string} time
 */
function asLocalInput(time) {
  const date = new Date(time);
  return new Date(date.getTime() - 60000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
}

/**
 * @param {string} path The student's route.
 * @param {Student} student
 * @param {() => Promise<void>} onChange
 */
function extensionForm(path, student, onChange) {
  const field = html("input", { type: "datetime-local", required: "", max: "9999-12-31T23:59", value: student.deadline ? asLocalInput(student.deadline) : "" });
  const extend = (/** @type {string | null} */ until) => post(`${path}/extension`, { until }).then(onChange);
  const give = button("Give the extension", "extend", () => field.reportValidity() && extend(new Date(field.value).toISOString().replace(".000", "")), "No extension was given");
  const remove = button("Take it back", "take-back", () => extend(null).then(() => give.focus()));
  field.onkeydown = ({ key }) => {
    if (key === "Enter") give.click();
  };
  const label = html("label", {}, "Extend until ", html("small", {}, `(${LONG_TIME.resolvedOptions().timeZone} time)`), " ", field);
  return { form: html("p", { class: "buttons" }, label, give, remove), remove };
}

/**
 * @param {string} path The student's route.
 * @param {string} login
 */
function linkButtons(path, login) {
  const advice = "Whoever has this link can hand in as this student, so send it to them alone.";
  const show = async () => showLink(`The link of ${login}`, advice, (await getJson(path)).link);
  const renew = async () => {
    if (!(await ask(`Make a new link for ${login}?`, "Their old link stops working at once. Their work stays, and you must send them the new link.", "Make a new link"))) return;
    showLink(`The new link of ${login}`, advice, (await post(`${path}/link`)).link);
  };
  return html("p", { class: "buttons" }, button("Show their link", "show-link", show), button("Make a new link…", "new-link", renew));
}

/**
 * Returns the function that opens a student's dialog.
 * @param {Course} course
 * @param {() => Promise<void>} onChange Called after an extension has changed.
 */
function studentDialogs(course, onChange) {
  /** @type {(() => Promise<number>) | null} */
  let refreshOpenDialog = null;
  const refresh = poll(async () => refreshOpenDialog?.());

  return async (/** @type {string} */ login) => {
    const path = `students/${encodeURIComponent(login)}`;
    /** @type {Student} */
    const first = await getJson(path);
    const [deadline, problem] = [html("p", { class: "deadline", role: "status" }), html("div", {})];
    const { form, remove } = extensionForm(path, first, () => refresh().then(onChange));
    const list = html("ol", { class: "versions" });
    const source = html("div", { class: "editor" });
    const outcome = html("div", { class: "outcome" });
    const work = html("div", { class: "work", hidden: "" }, source, outcome);
    const none = html("p", { class: "lead", hidden: "" }, "They have sent nothing yet.");
    const title = first.name ? `${first.name} (${login})` : login;
    const dialog = openDialog(title, "one-student", closeButton("Close"), deadline, html("div", { class: "tools" }, form, linkButtons(path, login)), problem, none, list, work);
    const viewer = Editor.create(source, { "aria-label": "Their source" }, null);
    const showOutcome = outcomePanel(outcome, course, (_, mark) => viewer.goTo(mark));
    const fetchOutcome = outcomeFetcher();
    let chosenId = first.versions.at(0)?.id;
    let shown = "";

    const choose = (/** @type {Version} */ { id }) => {
      chosenId = id;
      return refresh();
    };

    refreshOpenDialog = async () => {
      /** @type {Student} */
      const student = await getJson(path);
      showDeadline(deadline, student);
      remove.hidden = !student.is_extended;
      update(problem, ...(student.problem ? [notice("bad", "Not on the leaderboard: ", foreign(student.problem))] : []));
      const version = student.versions.find(({ id }) => id === chosenId) ?? student.versions.at(0);
      updateRows(list, student.versions.map((other) => versionRow(other, other === version, [button("Show", "small show", () => choose(other))])));
      none.hidden = Boolean(version);
      if (!version) return IDLE_PAUSE;
      const [details, text] = await Promise.all([fetchOutcome(version), version.language ? sourceOf(version) : "This is an archive or a compiled file. Download it to look inside."]);
      work.hidden = false;
      showOutcome(details);
      const key = JSON.stringify([version.id, details.marks]);
      if (key !== shown) {
        viewer.load(text, version.language ?? "");
        viewer.mark(version.language ? details.marks : []);
      }
      shown = key;
      return version.is_busy ? BUSY_PAUSE : IDLE_PAUSE;
    };
    dialog.addEventListener("close", () => (refreshOpenDialog = null));
    await refresh();
  };
}
