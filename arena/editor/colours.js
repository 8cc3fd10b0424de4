// The editor's look. Each colour is a variable of the page's style sheets, which have a light and a dark set.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const syntax = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta, tags.processingInstruction], color: "var(--keyword)" },
  { tag: [tags.string, tags.character], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--gold)" },
  { tag: [tags.typeName, tags.className, tags.macroName, tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--accent)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

const frame = EditorView.theme({
  "&": { height: "100%", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: 'ui-monospace, "DejaVu Sans Mono", Consolas, monospace', lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { borderColor: "var(--line)", background: "var(--paper)", color: "var(--faint)" },
  ".cm-activeLineGutter": { background: "var(--soft)", color: "var(--ink)" },
  ".cm-lintRange-error": { backgroundColor: "color-mix(in srgb, var(--bad) 18%, transparent)" },
  ".cm-selectionMatch, .cm-searchMatch": { background: "color-mix(in srgb, var(--gold) 25%, transparent)" },
  ".cm-panels, .cm-tooltip": { borderColor: "var(--line)", background: "var(--paper)", color: "var(--ink)" },
  ".cm-tooltip": { maxWidth: "min(40rem, 90vw)" },
  ".cm-button, .cm-textfield": { borderColor: "var(--faint)", background: "var(--surface)", fontSize: "90%" },
});

export const colours = [syntaxHighlighting(syntax), frame];
