// Takes the token out of the address, and starts the student's page or the teacher's.

/**
 * Shows a message in place of the whole page.
 * @param {string} heading
 * @param {string} advice
 * @param {...Node} children
 */
function showGate(heading, advice, ...children) {
  all("dialog").forEach((dialog) => dialog.remove());
  update(part("gate"), html("h1", {}, heading), html("p", { class: "lead" }, advice), ...children);
  part("gate").hidden = false;
  part("page").hidden = true;
}

/** A link that is pasted here, unlike one in the address bar, never gets into the browser's history. */
function personalLinkField() {
  return linkField("Your personal link", /#([0-9a-f]{32,})/, "That isn't a whole link. Yours has a long code after its #.", ([, token]) => {
    if (store("token", token)) location.reload();
    else location.hash = token;
  });
}

/**
 * @param {"student" | "teacher"} role
 * @param {Course} course
 * @param {string} who
 */
function showRole(role, { game }, who) {
  all(`[data-role]:not([data-role=${role}])`).forEach((element) => element.remove());
  document.title = `${game.title} · ${who}`;
  update(part("title"), game.title);
  update(part("who"), who);
  part("gate").hidden = true;
  part("page").hidden = false;
}

function signOut() {
  store("token", null);
  store("draft", null);
  location.reload();
}

async function startPage() {
  if (!session.token) return showGate("Open your personal link", "Your teacher has sent you a link with a long code after its #. Open that one, or paste all of it here.", personalLinkField());
  if (typeof Editor === "undefined") return showGate("Part of this page didn't arrive", "Check your connection, and reload the page.");
  try {
    /** @type {Course} */
    const course = await getJson("class");
    await (course.role === "teacher" ? teacherPage(course) : studentPage(course));
  } catch (error) {
    if (!(error instanceof RequestFailed)) throw error;
    if (!session.token) return;
    showGate("Waiting for the server", `${error.message} This page tries again by itself.`);
    setTimeout(startPage, IDLE_PAUSE);
  }
}

{
  const takeToken = () => {
    const token = tokenInAddress();
    if (!token) return null;
    store("token", token);
    history.replaceState(null, "", location.pathname + location.search);
    return token;
  };
  session.token = takeToken() ?? stored("token");
  addEventListener("hashchange", () => {
    const token = tokenInAddress();
    // Where storage is forbidden, only the address can carry the token over the reload. The new page takes it out.
    if (token === session.token || (token && store("token", token))) takeToken();
    // A reload leaves nothing on the page of whoever used the tab before.
    if (token && token !== session.token) location.reload();
  });
  addEventListener("deadlink", () =>
    showGate("This link doesn't work", "It may have been cut short, or replaced by a new one. Paste your newest link here, or ask your teacher for it. Your work is kept.", personalLinkField()),
  );
  addEventListener("DOMContentLoaded", startPage);
}
