// The teacher's page: the class at a glance, the leaderboard, and the links.

/** @typedef {{now: string, deadline: string | null, late_work: boolean, waiting: number, problems: string[], students: RosterRow[]}} Overview */

async function renewOwnLink() {
  if (!(await ask("Make a new link for yourself?", "Your old link stops working at once. This tab goes on with the new one.", "Make a new link"))) return;
  session.isRenewing = true;
  try {
    const { link } = await post("teacher/link");
    session.token = link.split("#").at(-1);
    store("token", session.token);
    showLink("Your new link", "Keep it now, in a password manager for example. You need it once this tab is closed, and it opens every student's work.", link);
  } finally {
    session.isRenewing = false;
  }
}

/** @param {Course} course */
function teacherPage(course) {
  showRole("teacher", course, "Teacher");
  const showStudents = rosterTable(studentDialogs(course, () => refresh()));
  const refresh = poll(async () => {
    /** @type {Overview} */
    const overview = await getJson("teacher");
    setClock(overview.now);
    showDeadline(part("deadline"), overview);
    update(part("problems"), ...overview.problems.map((problem) => notice("bad", foreign(problem))));
    update(part("queue"), overview.waiting ? ` · ${counted(overview.waiting, "submission is", "submissions are")} waiting to be checked` : "");
    showStudents(overview.students);
  });

  let fetchBoard = boardOnPage();
  const refreshBoard = poll(() => fetchBoard());
  onPress(part("project"), () => {
    const own = fetchBoard;
    const projector = boardOnProjector(course.game.title);
    fetchBoard = projector.fetchBoard;
    projector.dialog.addEventListener("close", () => (fetchBoard = own));
    return refreshBoard();
  });
  part("project").hidden = course.leaderboard === "hidden";
  update(part("board-note"), { names: "Students see this board too.", aliases: "Students see aliases in place of these names.", hidden: "Students don't see this board." }[course.leaderboard]);

  finalRun();
  onPress(part("save-links"), async () => download("links.csv", await request("links")));
  onPress(part("own-link"), renewOwnLink);
  onPress(part("sign-out"), signOut);
}
