// The student's page: what counts, trying and handing in, and the versions.

/** The list starts with this many of the newest versions, and those that count. */
const FIRST_VERSIONS = 6;

/**
 * Whether the student can still hand in.
 * @param {Student} student
 */
function isOpen({ deadline, late_work }) {
  return late_work || !hasPassed(deadline);
}

/**
 * Says whether something is handed in that counts. Returns the tone and the paragraphs.
 * @param {Student} student
 * @returns {[string, HTMLElement[]]}
 */
function standingOf(student) {
  const { versions, place, problem } = student;
  const counting = versions.filter(({ counts }) => counts);
  const newest = versions.find(({ kind }) => kind === "submission");
  /** @type {(heading: string, ...rest: (Node | string)[]) => HTMLElement} */
  const line = (heading, ...rest) => html("p", {}, html("b", {}, heading), " ", ...rest);
  if (!counting.length) {
    if (newest?.status === "waiting") return ["busy", [line("Your submission has arrived.", "It counts once it has passed the check.")]];
    const closed = "The deadline has passed, so ask your teacher what to do.";
    if (newest) return ["bad", [line("Nothing counts yet.", "What you handed in was refused. ", isOpen(student) ? "Fix it, and hand in again." : closed)]];
    return ["warn", [line("You haven't handed in yet.", isOpen(student) ? "Tries don't count, so press “Hand in” when you are ready. You can hand in again later." : closed)]];
  }
  const lines = counting.map(({ file, arrived, is_late }) => line(is_late ? "Handed in late." : "Handed in.", "Your ", foreign(file), " of ", localTime(arrived), is_late ? " counts as late work." : " counts."));
  if (place) lines[lines.length - 1].append(` On the leaderboard, it is in place ${place.rank.replace("~", "")} of ${place.of}${place.rank.startsWith("=") ? " (tied)" : ""}, with ${place.score} ${place.margin}${place.is_settled ? "" : " so far"}.`);
  if (problem) lines.push(line("It isn't on the leaderboard:", foreign(problem)));
  if (newest?.status === "waiting") lines.push(line("A newer submission is being checked."));
  if (newest?.status === "refused") lines.push(line("Your newest submission was refused,", "so the earlier one still counts."));
  return [problem ? "bad" : counting.every(({ is_late }) => is_late) ? "warn" : "good", lines];
}

/** @param {Course} course */
async function studentPage(course) {
  const [first, savedDraft] = await Promise.all([getJson("me"), getText("draft")]);
  /** @type {Student} */
  let me = first;
  /** The version whose outcome is on show, or null for the newest. @type {string | null} */
  let chosenId = null;
  let showsAll = false;
  setClock(me.now);
  showRole("student", course, me.name ? `${me.name} (${me.login})` : me.login);

  const bench = course.languages.length ? workbench(course.languages, me.login, savedDraft, showStanding) : null;
  const showOutcome = outcomePanel(part("outcome"), course, async (version, mark) => {
    await bench?.goTo(version, mark);
    await refresh();
  });
  const fetchOutcome = outcomeFetcher();
  const chosen = () => me.versions.find(({ id }) => id === chosenId) ?? me.versions.at(0);
  /** The submission that counts, or will if it passes. */
  const standingSubmission = () => me.versions.find(({ kind, status, counts }) => counts || (kind === "submission" && status === "waiting"));

  function showStanding() {
    const [tone, lines] = standingOf(me);
    part("standing").className = `news ${tone}`;
    update(part("standing"), ...lines);
    showDeadline(part("deadline"), me);
    all("#hand-in, #hand-in-file").forEach((control) => control.classList.toggle("closed", !isOpen(me)));
    update(part("hand-in-note"), handInNote());
  }

  /** The words on the button, which say whether the editor's text is what counts. */
  function handInNote() {
    const standing = standingSubmission();
    if (!isOpen(me)) return "The deadline has passed.";
    if (!standing || (standing.language && !sources.has(standing.id))) return "This is what gets marked.";
    return bench?.holds(standing) ? "✓ This text is handed in." : "This text isn't handed in yet.";
  }

  /** @param {Version} version */
  function buttonsFor(version) {
    const open = async () => {
      if (!(await bench?.open(version))) return;
      await choose(version.id);
      part("code").scrollIntoView();
    };
    const canHandIn = version.status === "accepted" && version.sha256 !== standingSubmission()?.sha256 && isOpen(me);
    const again = () => version.sha256 === standingSubmission()?.sha256 || handIn(() => post(`${versionPath(version)}/again`));
    return [
      ...(canHandIn ? [button(version.kind === "try" ? "Hand this in" : "Hand in again", "small again", again, "Not handed in")] : []),
      ...(bench?.canOpen(version) ? [button("Open in the editor", "small open", open)] : []),
      button("Result", "small show", () => choose(version.id).then(() => part("outcome").focus())),
    ];
  }

  function showVersions() {
    const listed = me.versions.filter(({ counts }, index) => showsAll || counts || index < FIRST_VERSIONS);
    updateRows(part("version-list"), listed.map((version) => versionRow(version, version === chosen(), buttonsFor(version))));
    const left = me.versions.length + me.older - listed.length;
    part("no-versions").hidden = listed.length > 0;
    part("older").hidden = !left;
    update(part("older"), `Show ${counted(left, "older version")}`);
  }

  const refreshBoard = course.leaderboard === "hidden" ? null : poll(async () => {
    await fetchBoard();
    part("find-me").hidden = !all("#board .own").length;
  });
  const fetchBoard = boardOnPage(() => me.board_name);

  const refresh = poll(async () => {
    const earlierPlace = JSON.stringify(me.place);
    me = await getJson(showsAll ? "me?all" : "me");
    setClock(me.now);
    if (JSON.stringify(me.place) !== earlierPlace) refreshBoard?.();
    showStanding();
    showVersions();
    const version = chosen();
    if (!version) return IDLE_PAUSE;
    const outcome = await fetchOutcome(version);
    part("outcome").hidden = false;
    showOutcome(outcome);
    await Promise.all(me.versions.filter((other) => other.language && (other.counts || other.id === version.id)).map(sourceOf));
    bench?.mark(outcome);
    showStanding();
    return me.versions.some(({ is_busy }) => is_busy) ? BUSY_PAUSE : IDLE_PAUSE;
  });

  /** @param {string | null} id */
  async function choose(id) {
    chosenId = id;
    await refresh();
    part("side").scrollTop = 0;
    const { top } = part("outcome").getBoundingClientRect();
    if (top < 0 || top > innerHeight - 150) part("outcome").scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {"tries" | "submissions"} route
   * @returns {(file: File) => Promise<Receipt>}
   */
  const sender = (route) => async (file) => {
    if (file.size > course.most_bytes) throw new RequestFailed(413, `${isolated(file.name)} has ${counted(file.size, "byte")}, and this class takes at most ${counted(course.most_bytes, "byte")}. Send only your source.`);
    const form = new FormData();
    form.append("file", file);
    return post(route, form);
  };

  /** @param {() => Promise<Receipt>} send */
  async function handIn(send) {
    const isLate = me.late_work && hasPassed(me.deadline);
    if (isLate && !(await ask("Hand in late?", "The deadline has passed, so this is recorded as late work.", "Hand in late"))) return null;
    const receipt = await send().catch((error) => {
      // The connection or a proxy may have failed after the file had arrived.
      if (![0, 502, 504].includes(error.status)) throw error;
      throw new RequestFailed(0, `${error.message} You have no receipt, so hand in again, unless it appears among your versions.`);
    });
    await choose(null);
    return receipt;
  }

  /**
   * @param {string} id The button's.
   * @param {(file: File) => Promise<Receipt | null>} send
   * @param {string} failure
   */
  function onFile(id, send, failure) {
    const picker = /** @type {HTMLInputElement} */ (part(`${id}-picker`));
    part(id).onclick = () => picker.click();
    picker.onchange = () => explained(async () => {
      const file = picker.files?.[0];
      // Otherwise the same file couldn't be chosen again after a fix.
      picker.value = "";
      const receipt = file && (await send(file));
      const version = me.versions.find((other) => other.id === receipt?.id);
      if (version) await bench?.offer(version).then(refresh);
    }, failure);
  }

  /** @param {() => Promise<Receipt>} send */
  async function tryOut(send) {
    const receipt = await send();
    await choose(null);
    return receipt;
  }

  onFile("try-file", (file) => tryOut(() => sender("tries")(file)), "Not tried");
  onFile("hand-in-file", (file) => handIn(() => sender("submissions")(file)), "Not handed in");
  if (bench) {
    onPress(part("try"), () => tryOut(() => bench.sendWith(sender("tries"))), "Not tried");
    onPress(part("hand-in"), () => {
      const standing = standingSubmission();
      return standing && bench.holds(standing) ? choose(standing.id) : handIn(() => bench.sendWith(sender("submissions")));
    }, "Not handed in");
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key) || all("dialog").length) return;
      event.preventDefault();
      if (event.key === "s") bench.drafts.save();
      else if (!event.repeat) part("try").click();
    });
  }
  onPress(part("older"), async () => {
    showsAll = true;
    await refresh();
    all("#version-list > li")[FIRST_VERSIONS]?.querySelector("button")?.focus();
  });
  onPress(part("sign-out"), async () => {
    await bench?.drafts.save();
    if (!bench || bench.drafts.isSaved() || (await ask("Sign out now?", "Your latest edits haven't reached the server, and would be lost.", "Sign out"))) signOut();
  });
  part("find-me").onclick = () => all("#board .own")[0]?.scrollIntoView({ block: "center" });
  part("rules-text").innerHTML = course.rules;
  all(".needs-editor").forEach((element) => (element.hidden = !bench));
  all(".needs-board").forEach((element) => (element.hidden = !refreshBoard));
  if (/Mac|iPhone|iPad/.test(navigator.userAgent)) all("kbd").forEach((key) => (key.textContent = key.textContent?.replace("Ctrl", "⌘") ?? ""));
  showStanding();
  setInterval(showStanding, 1000);
}
