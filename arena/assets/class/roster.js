// The teacher's table of students, with its counts, its commonest errors, and the filters that both are.

/** @typedef {{login: string, name: string, alias: string, state: string, counts: Version | null, latest: Version | null, submissions: number, tries: number, problem: string | null, extension: string | null, place: Place | null}} RosterRow */

/**
 * Each state's words and tone, in the order of the counts.
 * @type {Record<string, [string, string]>}
 */
const STATES = {
  handed_in: ["handed in", "good"],
  late: ["late", "warn"],
  waiting: ["being checked", "busy"],
  stuck: ["stuck", "bad"],
  trying: ["only tried", "warn"],
  nothing: ["nothing yet", ""],
};
const MOST_COMMON_ERRORS = 5;

/**
 * An error without its file and its line, which differ between students who made the same mistake.
 * @param {string} problem
 */
function errorKind(problem) {
  const file = /( at )?\S+\.(py|java|c|rs|so|jar|zip|class)\b(:\d+)*(:?)/gi;
  const withoutPlaces = problem.split("\n")[0].replace(file, (_, at, _extension, _line, colon) => (at ? colon : ""));
  return withoutPlaces.replace(/\s+/g, " ").trim() || problem;
}

/**
 * @param {RosterRow} student
 * @param {(login: string) => unknown} open
 */
function studentRow({ login, name, state, latest, submissions, tries, problem, extension, place }, open) {
  const who = html("th", { scope: "row" }, button(login, "textual", () => open(login)), " ", html("small", {}, foreign(name)));
  return html(
    "tr",
    { "data-id": login },
    who,
    html("td", {}, tag(...STATES[state]), " ", extension ? html("small", {}, "until ", localTime(extension, MINUTE_TIME)) : ""),
    html("td", {}, ...(place ? [html("b", {}, place.rank), " ", html("small", {}, `${place.score} ${place.margin}`)] : [])),
    html("td", {}, ...(latest ? [localTime(latest.arrived, MINUTE_TIME), " ", html("small", {}, `${counted(submissions, "submission")}, ${counted(tries, "try", "tries")}`)] : [])),
    html("td", { class: "problem" }, problem ? html("samp", {}, problem) : ""),
  );
}

/**
 * Returns the function that shows the students.
 * @param {(login: string) => unknown} open
 */
function rosterTable(open) {
  const search = /** @type {HTMLInputElement} */ (part("search"));
  const order = /** @type {HTMLSelectElement} */ (part("order"));
  /** @type {RosterRow[]} */
  let students = [];
  /** At most one of the two is set. */
  let filter = { state: "", error: "" };

  /** @type {Record<string, (student: RosterRow) => number>} */
  const sortKeys = {
    roster: () => 0,
    place: ({ place }) => Number(place?.rank.match(/\d+/)?.[0] ?? students.length * 1000),
    latest: ({ latest }) => -(latest ? Date.parse(latest.arrived) : 0),
  };

  /**
   * Pressing it again takes the filter away.
   * @param {typeof filter} own
   * @param {number} count
   * @param {string} words
   * @param {string} tone
   */
  function filterButton(own, count, words, tone) {
    const isOn = () => own.state === filter.state && own.error === filter.error;
    const control = html("button", { "data-id": own.state + own.error, class: tone }, html("b", {}, String(count)), " ", foreign(words));
    control.onclick = () => {
      filter = isOn() ? { state: "", error: "" } : own;
      show();
    };
    return control;
  }

  function show() {
    const tiles = Object.entries(STATES).map(([state, [words, tone]]) => filterButton({ state, error: "" }, students.filter((student) => student.state === state).length, words, tone));
    updateRows(part("counts"), [filterButton({ state: "", error: "" }, students.length, "in all", ""), ...tiles]);

    const errors = students.map(({ problem }) => (problem ? errorKind(problem) : ""));
    /** @type {Map<string, number>} */
    const tally = new Map();
    for (const error of errors.filter(Boolean)) tally.set(error, (tally.get(error) ?? 0) + 1);
    if (!tally.has(filter.error)) filter = { ...filter, error: "" };
    const commonest = [...tally].sort((a, b) => b[1] - a[1]).filter(([error], index) => index < MOST_COMMON_ERRORS || error === filter.error);
    updateRows(part("common-errors"), commonest.map(([error, count]) => filterButton({ state: "", error }, count, error, "bad")));
    part("errors").hidden = !commonest.length;
    for (const control of all("#counts button, #common-errors button")) control.setAttribute("aria-pressed", String(control.dataset.id === filter.state + filter.error));

    const listed = students.filter(
      ({ login, name, alias, state, problem }, index) =>
        (!filter.state || state === filter.state) && (!filter.error || errors[index] === filter.error) && isFoundBy([login, name, alias, problem].join("\n"), search.value),
    );
    const key = sortKeys[order.value];
    updateRows(part("student-rows"), listed.sort((a, b) => key(a) - key(b)).map((student) => studentRow(student, open)));
    const among = filter.state || filter.error ? "No match under the chosen filter, among" : "No match among";
    update(part("listed"), `${listed.length || !search.value.trim() ? `${listed.length} of` : among} ${counted(students.length, "student")}`);
  }

  search.oninput = order.onchange = show;
  return (/** @type {RosterRow[]} */ latest) => {
    students = latest;
    show();
  };
}
