// Who does well against whom: a heat map of all, and one entry's row as bars, which a phone has room for.

/** @typedef {{names: string[], ranks: string[], leads: (number | null)[][], places: number}} Leads A lead is in units of the last of so many decimal places. */

/** Past so many entries, a table's cells would be too small for their numbers. */
const MOST_IN_TABLE = 32;
/** From far behind to far ahead. Few shades stay clean where a blend is muddy, and in grey the far ends differ most. */
const HEAT_SHADES = ["#f08a24", "#f9b870", "#fde2c0", "#f7f7f5", "#c9def5", "#6fa5e0", "#174f9e"];

/**
 * @param {number} lead
 * @param {number} most The decimal places of its unit.
 * @param {number} places
 */
function signed(lead, most, places = most) {
  return (lead / 10 ** most).toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: places, maximumFractionDigits: places });
}

/**
 * @param {Leads} data
 * @param {(place: number) => void} choose It is told of a row that is clicked.
 */
function heatMap({ names, ranks, leads, places: most }, choose) {
  const sizes = leads.flat().flatMap((lead) => (lead === null ? [] : [Math.abs(lead)])).sort((a, b) => a - b);
  const reach = Math.max(10, sizes[Math.floor(0.9 * sizes.length)] ?? 0);
  // The shades near zero are narrower, or a few very weak entries would leave all the others white.
  const shade = (/** @type {number} */ lead) => 3 + Math.sign(lead) * Math.min(3, Math.round(3 * Math.sqrt(Math.abs(lead) / reach)));
  /** @type {(row: number, column: number) => string} */
  const told = (row, column) => {
    const lead = leads[row][column];
    const [own, other] = [row, column].map((place) => `${isolated(names[place])} (${ranks[place]})`);
    return `${own} against ${other}: ${lead === null ? "no games" : signed(lead, most) + " points"}`;
  };
  const scale = html("span", { class: "scale" }, ...HEAT_SHADES.map((colour) => html("i", { style: `background:${colour}` })));
  const legend = html("p", { class: "hint" }, `behind, ${signed(-reach, most, most - 1)}`, scale, `${signed(reach, most, most - 1)}, ahead`);

  if (leads.length <= MOST_IN_TABLE) {
    const heads = leads.map((_, column) => html("th", { scope: "col" }, html("bdi", {}, names[column])));
    const rows = leads.map((own, row) => {
      const cells = own.map((lead, column) => {
        if (lead === null) return html("td", {});
        const style = `background:${HEAT_SHADES[shade(lead)]};color:${shade(lead) === 6 ? "#fff" : "#14181f"}`;
        return html("td", { style, title: told(row, column) }, signed(lead, most, leads.length > 14 ? most - 1 : most));
      });
      return html("tr", {}, html("th", { scope: "row" }, html("span", { class: "rank" }, ranks[row]), " ", html("bdi", {}, names[row])), ...cells);
    });
    const table = html("table", { class: "heat", style: `--cell:${Math.min(4.5, 54 / leads.length)}rem` }, html("thead", {}, html("tr", {}, html("td", {}), ...heads)), html("tbody", {}, ...rows));
    return html("div", { class: "as-table" }, html("div", { class: "scroll", style: "max-height:none", tabindex: 0, role: "region", "aria-label": "Head to head" }, table), legend);
  }

  const canvas = html("canvas", { width: leads.length, height: leads.length, tabindex: 0, role: "img", "aria-label": "Head to head. The arrow keys move through it." });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  leads.forEach((own, row) => own.forEach((lead, column) => {
    pen.fillStyle = lead === null ? "transparent" : HEAT_SHADES[shade(lead)];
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
  canvas.onclick = () => choose(at[0]);
  canvas.onkeydown = (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    point(at.map((index, axis) => index + step[axis] * (event.shiftKey ? 10 : 1)));
  };
  point(at);
  return html("div", { class: "as-picture" }, html("div", { class: "plot" }, canvas, cursor), reading, legend);
}

/**
 * A menu of entries, and the chosen one's lead over each opponent, from the worst.
 * @param {Leads} data
 */
function leadsOfOne({ names, ranks, leads, places }) {
  const menu = html("select", {}, ...leads.map((_, place) => html("option", {}, `${isolated(names[place])} (${ranks[place]})`)));
  const bars = html("ol", { class: "leads", tabindex: 0, "aria-label": "Its lead over each opponent" });
  const words = html("div", {});

  /** @param {number} place One that the map doesn't have changes nothing. */
  function choose(place) {
    if (!leads[place]) return;
    menu.selectedIndex = place;
    const met = leads[place].flatMap((lead, other) => (lead === null ? [] : [{ lead, other }])).sort((a, b) => a.lead - b.lead);
    const reach = Math.max(10, ...met.map(({ lead }) => Math.abs(lead)));
    bars.replaceChildren(...met.map(({ lead, other }) => {
      const bar = html("i", { style: `${lead < 0 ? "right" : "left"}:50%;width:${(50 * Math.abs(lead)) / reach}%;background:${HEAT_SHADES[lead < 0 ? 0 : 5]}` });
      return html("li", {}, html("span", { class: "rank" }, ranks[other]), html("bdi", {}, names[other]), html("span", { class: "bar" }, bar), html("span", { class: "score" }, signed(lead, places)));
    }));
    const ends = all(`#entry-${place} .opponents`).flatMap((end) => [end.previousElementSibling, end].flatMap((part) => part?.cloneNode(true) ?? []));
    words.replaceChildren(html("dl", { class: "facts" }, ...ends));
  }

  menu.onchange = () => choose(menu.selectedIndex);
  choose(0);
  return { part: html("div", { class: "of-one" }, html("label", {}, "One entry ", menu), words, bars), choose };
}
