"use strict";
// Text only ever becomes a text node here, so no name can be markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {E}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * A name to stand in a sentence: short, and with no say in the direction of the words around it.
 * @param {string} name
 * @param {number} most
 */
function isolated(name, most = 40) {
  const letters = [...name];
  return `\u2068${letters.length > most ? letters.slice(0, most - 1).join("") + "…" : name}\u2069`;
}

/**
 * How the letters are typed that Unicode doesn't split into a plain letter and an accent.
 * @type {Record<string, string>}
 */
const PLAIN_LETTERS = { ø: "o", ß: "ss", ł: "l", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ħ: "h", ŧ: "t", ŋ: "n", ə: "e", ς: "σ", "’": "'", ʻ: "'", ʼ: "'" };

/**
 * Without letter case and accents, so that a search needs no special keyboard.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^ -~]/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/**
 * Whether the text has each word of a search, in any order.
 * @param {string} text
 * @param {string} search
 */
function isFoundBy(text, search) {
  const plain = folded(text);
  return folded(search).split(/\s+/).every((word) => plain.includes(word));
}
