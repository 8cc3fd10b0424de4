// What all drawings of a game's moment share, and those of the duel and Peter. A game's `scene` in Rust gives the data.

/** @typedef {[number, number]} Pair */
/** @typedef {{words: string, isLast: boolean}} Moment A step's words have `{0}` for the name in seat 0. */
/** @typedef {{shapes: SVGElement[], box?: number[], plates?: HTMLElement[]}} Drawing Its box is 640 by 400 unless it says. */
/** @typedef {{depth: number, value: number, levels: [number[], number | null][]}} DuelScene */
/** @typedef {{hands: string[][], drawn: string | null}} PeterScene */

const SEAT_COLOURS = ["#0072b2", "#b84a00", "#007a59", "#a04f82", "#6b5b00", "#555f70"];

/**
 * @param {number} x
 * @param {number} y
 * @param {string} words
 * @param {string} style
 */
function label(x, y, words, style = "") {
  return svg("text", { x, y, style }, words);
}

/**
 * A seat's counter, which its number tells apart as well as its colour.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} seat
 */
function counter(x, y, radius, seat) {
  const disc = svg("circle", { cx: x, cy: y, r: radius, fill: SEAT_COLOURS[seat], stroke: "#fff", "stroke-width": radius / 10 });
  return svg("g", {}, disc, label(x, y + 0.38 * radius, String(seat), `fill:#fff;font-weight:700;font-size:${1.1 * radius}px`));
}

/**
 * A seat's name and two lines about it, for under the picture.
 * @param {number} seat
 * @param {string} name
 * @param {"" | "out" | "wins"} state
 * @param {...(Node | string)} lines
 */
function plate(seat, name, state, ...lines) {
  const heading = html("span", { class: "name", title: name }, html("i", {}, String(seat)), " ", html("bdi", {}, name));
  return html("li", { class: state, style: `--seat:${SEAT_COLOURS[seat]}` }, heading, ...lines.map((line) => html("small", {}, line)));
}

/**
 * The path so far, with what each branch beside it is worth under best play.
 * @param {DuelScene} scene
 * @param {string[]} names
 */
function drawDuel(scene, names) {
  const gap = 350 / scene.depth;
  const radius = Math.min(17, gap / 2.4);
  /** @type {(x: number, y: number, worth: number, level: number, isChosen: boolean) => SVGElement} */
  const node = (x, y, worth, level, isChosen) => {
    const box = svg("rect", { x: x - 1.2 * radius, y: y - radius, width: 2.4 * radius, height: 2 * radius, rx: level % 2 ? radius : 3, fill: isChosen ? "var(--accent)" : "var(--surface)", stroke: "var(--faint)" });
    return svg("g", {}, box, label(x, y + 0.35 * radius, String(worth), `font-size:${radius}px;` + (isChosen ? "fill:var(--paper);font-weight:700" : "")));
  };
  let parent = 400;
  const lines = [];
  const nodes = [node(parent, 25, scene.value, 0, true)];
  for (const [level, [worths, chosen]] of scene.levels.entries()) {
    const first = Math.max(0, Math.min((chosen ?? 0) - 4, worths.length - 9));
    const shown = worths.slice(first, first + 9);
    const half = 26 * (shown.length - 1);
    const [middle, y] = [Math.max(190 + half, Math.min(615 - half, parent)), 25 + (level + 1) * gap];
    const from = parent;
    for (const [index, worth] of shown.entries()) {
      const [x, isChosen] = [middle - half + 52 * index, first + index === chosen];
      lines.push(svg("path", { d: `M${from} ${y - gap}L${x} ${y}`, stroke: isChosen ? "var(--accent)" : "var(--faint)", "stroke-width": isChosen ? 4 : 1 }));
      nodes.push(node(x, y, worth, level + 1, isChosen));
      if (isChosen) parent = x;
    }
    nodes.push(label(0, y - gap / 2 + 4, `${isolated(names[level % 2], 13)} (${level % 2 ? "min" : "max"})`, "text-anchor:start;font-size:14px"));
  }
  return { shapes: [...lines, ...nodes] };
}

/**
 * @param {PeterScene} scene
 * @param {string[]} names
 */
function drawPeter(scene, names) {
  const shapes = scene.hands.flatMap((hand, seat) => {
    const y = (400 * (seat + 0.5)) / scene.hands.length;
    const cards = hand.map((face, index) => {
      const [x, isPeter, isDrawn] = [190 + 50 * index, face === "J♠", face === scene.drawn];
      const card = svg("rect", { x, y: y - 32, width: 45, height: 64, rx: 6, fill: isPeter ? "#15181e" : "#fffdf7", stroke: isDrawn ? "var(--accent)" : "var(--faint)", "stroke-width": isDrawn ? 4 : 1 });
      const ink = isPeter ? "#fff" : face.endsWith("♥") ? "#c0202a" : "#15181e";
      return svg("g", isDrawn ? { class: "slides", style: "--from:0 -60px" } : {}, card, label(x + 22, y + 6, face, `fill:${ink};font-weight:700`));
    });
    const out = label(190, y + 6, hand.length ? "" : "Dropped out", "text-anchor:start;fill:var(--faint)");
    return [counter(18, y, 15, seat), label(42, y + 6, isolated(names[seat], 14), "text-anchor:start;font-weight:700"), out, ...cards];
  });
  return { shapes };
}

/** @type {Record<string, (scene: any, names: string[], moment: Moment) => Drawing>} */
const SCENES = { duel: drawDuel, peter: drawPeter };
