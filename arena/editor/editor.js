// The class page's editor: CodeMirror behind the few calls that the page needs. `make editor` bundles it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { cppLanguage } from "@codemirror/lang-cpp";
import { javaLanguage } from "@codemirror/lang-java";
import { pythonLanguage } from "@codemirror/lang-python";
import { rustLanguage } from "@codemirror/lang-rust";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { forEachDiagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { colours } from "./colours.js";

/** @typedef {{line: number, column: number | null, text: string}} Mark */

/** @type {Record<string, import("@codemirror/state").Extension>} */
const LANGUAGES = { python: pythonLanguage, java: javaLanguage, c: cppLanguage, rust: rustLanguage };

// The page takes Ctrl+Enter for trying, so it mustn't insert a line too.
const KEYS = [...closeBracketsKeymap, ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...searchKeymap, ...historyKeymap];

/**
 * What to underline: the word at the mark's column, or else its whole line. A place beyond the text moves to its end.
 * @param {EditorState} state
 * @param {Mark} mark
 */
function rangeOf(state, mark) {
  const line = state.doc.line(Math.max(1, Math.min(mark.line, state.doc.lines)));
  const word = mark.column ? state.wordAt(Math.min(line.from + mark.column - 1, line.to)) : null;
  return { from: word?.from ?? line.to - line.text.trimStart().length, to: word?.to ?? line.to };
}

/**
 * @param {HTMLElement} parent
 * @param {Record<string, string>} attributes Those of the text box, such as its label.
 * @param {(() => void) | null} onEdit The text is read-only if this is null.
 */
export function create(parent, attributes, onEdit) {
  const view = new EditorView({ parent });
  const editing = [history(), closeBrackets(), indentOnInput(), keymap.of([indentWithTab]), EditorView.updateListener.of((update) => update.docChanged && onEdit?.())];
  const extensions = [
    lintGutter(),
    lineNumbers(),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    bracketMatching(),
    search({ top: true }),
    indentUnit.of("    "),
    keymap.of(KEYS),
    colours,
    EditorView.contentAttributes.of(attributes),
    onEdit ? editing : EditorState.readOnly.of(true),
  ];

  return {
    text: () => view.state.doc.toString(),

    /**
     * Starts on another file, with nothing to undo.
     * @param {string} text
     * @param {string} language
     */
    load(text, language) {
      view.setState(EditorState.create({ doc: text, extensions: [extensions, LANGUAGES[language] ?? []] }));
    },

    /**
     * Replaces all the text, in one step that can be undone.
     * @param {string} text
     */
    replace(text) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, selection: { anchor: 0 }, annotations: isolateHistory.of("full") });
      view.scrollDOM.scrollTo(0, 0);
    },

    /**
     * Shows these errors in place of the earlier ones, and scrolls the text to the first, but not the page.
     * @param {Mark[]} marks
     */
    mark(marks) {
      const errors = marks.map((mark) => ({ ...rangeOf(view.state, mark), message: mark.text, severity: /** @type {const} */ ("error") }));
      view.dispatch(setDiagnostics(view.state, errors));
      if (!errors.length) return;
      const { scrollTop, clientHeight } = view.scrollDOM;
      const { top, bottom } = view.lineBlockAt(errors[0].from);
      if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 2;
    },

    /**
     * Puts the cursor at an error, which edits may have moved since it was marked.
     * @param {Mark} mark
     */
    goTo(mark) {
      const { from } = rangeOf(view.state, mark);
      /** @type {number[]} */
      const places = [];
      forEachDiagnostic(view.state, ({ message }, start) => message === mark.text && places.push(start));
      const anchor = places.sort((a, b) => Math.abs(a - from) - Math.abs(b - from))[0] ?? from;
      view.focus();
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    },
  };
}
