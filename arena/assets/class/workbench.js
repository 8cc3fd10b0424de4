// The student's editor, with its choice of language. It never replaces text that exists nowhere else without asking.

/** @type {Record<string, string>} */
const LANGUAGE_NAMES = { python: "Python", java: "Java", c: "C", rust: "Rust" };

/**
 * @param {Language[]} languages There is at least one.
 * @param {string} login
 * @param {string | null} savedDraft
 * @param {() => void} onChange
 */
function workbench(languages, login, savedDraft, onChange) {
  const choice = /** @type {HTMLSelectElement} */ (part("language"));
  const editor = Editor.create(part("editor"), { "aria-label": "Your strategy", "aria-describedby": "keys" }, keep);
  const drafts = draftKeeper(login, savedDraft, () => {
    load(drafts.current().language);
    onChange();
  });
  let language = languages[0];
  let file = language.file;
  /** The version that the text was last sent as or opened from. Its errors belong in the editor, even after edits. */
  let originId = "";
  let marked = "";

  /** @param {Language} wanted */
  const draftIn = (wanted) => drafts.current().sources[wanted.name] ?? { file: wanted.file, text: wanted.starter };
  /** @param {Version} version */
  const languageOf = (version) => languages.find(({ name }) => name === version.language);

  /** @param {string} name */
  function load(name) {
    language = languages.find((other) => other.name === name) ?? languages[0];
    file = draftIn(language).file;
    originId = marked = "";
    choice.value = language.name;
    editor.load(draftIn(language).text, language.name);
    update(part("file"), file);
  }

  function keep() {
    drafts.change(language.name, { file, text: editor.text() });
    onChange();
  }

  /**
   * Whether that language's text can be had again, as the starter or as a version.
   * @param {Language} wanted
   */
  const isDisposable = (wanted) => [wanted.starter, ...sources.values()].includes(draftIn(wanted).text);

  /**
   * Returns false if the student would rather keep what they have.
   * @param {Language} wanted
   * @param {Source} source
   * @param {string} question
   */
  async function replace(wanted, source, question) {
    const loss = `It replaces your ${LANGUAGE_NAMES[wanted.name]} draft. Undo in the editor (Ctrl+Z) brings that back, until you reload or change the language.`;
    if (!isDisposable(wanted) && !(await ask(question, loss, "Replace my draft"))) return false;
    if (wanted !== language) load(wanted.name);
    file = source.file;
    originId = marked = "";
    update(part("file"), file);
    editor.replace(source.text);
    editor.mark([]);
    return true;
  }

  /** @param {Version} version */
  async function open(version) {
    const wanted = languageOf(version);
    const isOpened = wanted && (await replace(wanted, { file: version.file, text: await sourceOf(version) }, "Open this version?"));
    if (isOpened) originId = version.id;
    return isOpened;
  }

  /**
   * Whether the editor has exactly this version's text, as far as that has been fetched.
   * @param {Version} version
   */
  const holds = (version) => version.language === language.name && sources.get(version.id) === editor.text();

  choice.append(...languages.map(({ name }) => html("option", { value: name }, LANGUAGE_NAMES[name] ?? name)));
  choice.onchange = () => {
    load(choice.value);
    keep();
  };
  onPress(part("reset"), () => replace(language, { file: language.file, text: language.starter }, "Go back to the starter?"));
  load(drafts.current().language);

  return {
    drafts,
    open,
    holds,
    canOpen: (/** @type {Version} */ version) => Boolean(languageOf(version)),

    /**
     * Sends the text as a file.
     * @param {(file: File) => Promise<Receipt>} send
     */
    async sendWith(send) {
      const [text, sentIn] = [editor.text(), language];
      const receipt = await send(new File([text], file));
      sources.set(receipt.id, text);
      if (language === sentIn) originId = receipt.id;
      return receipt;
    },

    /**
     * Opens a file that was uploaded, so that its errors show at their lines, unless that would replace any work.
     * @param {Version} version
     */
    async offer(version) {
      const wanted = languageOf(version);
      if (wanted && isDisposable(wanted)) await open(version);
    },

    /** @param {Outcome} outcome */
    mark(outcome) {
      if (holds(outcome)) originId = outcome.id;
      const marks = outcome.id === originId ? outcome.marks : [];
      // Marking again would move the errors back to the lines that they had before the latest edits.
      const key = JSON.stringify([outcome.id, marks]);
      if (key !== marked) editor.mark(marks);
      marked = key;
    },

    /**
     * @param {Version} version
     * @param {Mark} mark
     */
    async goTo(version, mark) {
      if (version.id === originId || (await open(version))) editor.goTo(mark);
    },
  };
}
