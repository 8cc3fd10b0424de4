// Changes a page into a new drawing of it. What is in both stays, with its focus, what is typed, and a click that is under way.

/**
 * Nodes of one kind stand for the same thing. A button that does something else is another button.
 * @param {Node} node
 */
function kindOf(node) {
  return node instanceof Element ? [node.nodeName, node.id, node.getAttribute("data-post")].join(" ") : node.nodeName;
}

/**
 * Gives `place` the children of `drawing`, which is used up.
 * @param {Node} place
 * @param {Node} drawing
 */
function redraw(place, drawing) {
  // Without the spaces between the tags, which all look alike, no node is taken for a later one.
  const wanted = [...drawing.childNodes].filter((node) => !(node instanceof Text && /^\s*\n\s*$/.test(node.data)));
  const unused = [...place.childNodes];
  const nodes = wanted.map((node) => {
    const index = unused.findIndex((old) => kindOf(old) === kindOf(node));
    const kept = index < 0 ? node.cloneNode() : unused.splice(index, 1)[0];
    if (kept instanceof Element && node instanceof Element) {
      for (const name of kept.getAttributeNames()) if (!node.hasAttribute(name)) kept.removeAttribute(name);
      for (const { name, value } of node.attributes) if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
      redraw(kept, node);
    } else if (kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
    return kept;
  });
  unused.forEach((node) => node.remove());
  for (const [index, node] of nodes.entries()) if (place.childNodes[index] !== node) place.insertBefore(node, place.childNodes[index] ?? null);
}
