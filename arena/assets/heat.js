// The heat map. Its colours go from dark to light, so they read the same in grey.

/** Past so many entries, a table's cells would be too small for their numbers. */
const MOST_IN_TABLE = 32;

/** @param {number} level from -1 to 1 */
function heatColour(level) {
  const [end, middle] = [level < 0 ? [16, 42, 96] : [255, 226, 100], [139, 146, 156]];
  const weight = Math.min(1, Math.abs(level));
  return `rgb(${middle.map((part, index) => Math.round(part + weight * (end[index] - part))).join()})`;
}

/**
 * @param {string[]} names
 * @param {(number | null)[][]} leads in units of the last decimal place
 * @param {number} most how many decimal places that makes
 */
function heatMap(names, leads, most) {
  const sizes = leads.flat().flatMap((lead) => (lead === null ? [] : [Math.abs(lead)])).sort((a, b) => a - b);
  const reach = Math.max(10, sizes[Math.floor(0.95 * sizes.length)] ?? 0);
  /** @type {(lead: number, places: number) => string} */
  const signed = (lead, places) => (lead / 10 ** most).toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: places, maximumFractionDigits: places });
  /** @type {(row: number, column: number) => string} */
  const told = (row, column) => {
    const lead = leads[row][column];
    return `${row + 1}. ${isolated(names[row])} against ${column + 1}. ${isolated(names[column])}: ${lead === null ? "no games" : signed(lead, most) + " points"}`;
  };
  const scale = html("span", { class: "scale", style: `background:linear-gradient(to right,${[-1, 0, 1].map(heatColour).join()})` });
  const legend = html("p", { class: "hint" }, `behind, ${signed(-reach, most - 1)}`, scale, `${signed(reach, most - 1)}, ahead`);

  if (leads.length <= MOST_IN_TABLE) {
    const heads = leads.map((_, column) => html("th", { scope: "col" }, html("bdi", {}, names[column])));
    const rows = leads.map((own, row) => {
      const cells = own.map((lead, column) => {
        if (lead === null) return html("td", {});
        const style = `background:${heatColour(lead / reach)};color:${lead / reach < -0.25 ? "#fff" : "#000"}`;
        return html("td", { style, title: told(row, column) }, signed(lead, leads.length > 14 ? most - 1 : most));
      });
      return html("tr", {}, html("th", { scope: "row" }, html("bdi", {}, names[row])), ...cells);
    });
    const table = html("table", { class: "heat", style: `--cell:${Math.min(4.5, 54 / leads.length)}rem` }, html("thead", {}, html("tr", {}, html("td", {}), ...heads)), html("tbody", {}, ...rows));
    return [html("div", { class: "scroll", style: "max-height:none", tabindex: 0, role: "region", "aria-label": "Head to head" }, table), legend];
  }

  const canvas = html("canvas", { width: leads.length, height: leads.length, tabindex: 0, role: "img", "aria-label": "Head to head. The arrow keys move through it." });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  leads.forEach((own, row) => own.forEach((lead, column) => {
    pen.fillStyle = lead === null ? "transparent" : heatColour(lead / reach);
    pen.fillRect(column, row, 1, 1);
  }));
  const [cursor, reading] = [html("i", {}), html("p", { "aria-live": "polite" })];
  let at = [0, 1];
  /** @param {number[]} place */
  const point = (place) => {
    at = place.map((index) => Math.max(0, Math.min(leads.length - 1, Math.floor(index))));
    [cursor.style.top, cursor.style.left] = at.map((index) => `${(100 * (index + 0.5)) / leads.length}%`);
    reading.textContent = told(at[0], at[1]);
  };
  canvas.onpointermove = canvas.onpointerdown = (event) => point([event.offsetY, event.offsetX].map((offset) => (offset / canvas.clientWidth) * leads.length));
  canvas.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    point(at.map((index, axis) => index + step[axis] * (event.shiftKey ? 10 : 1)));
  };
  point(at);
  return [html("div", { class: "plot" }, canvas, cursor), reading, legend];
}
