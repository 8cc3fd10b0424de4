// Draws one moment of each game, in a box of 640 by 400. A game's `scene` in Rust gives the data.

/** @typedef {[number, number]} Pair */
/** @typedef {{skill: number[], alive: number, bullets: (number | null)[], shots: [number, number | null, boolean][]}} TruelScene */
/** @typedef {{columns: number, tiles: string, spare: string, players: [number, Pair, Pair, Pair, number][], slide: [number, string] | null}} MazeScene */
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
 * @param {TruelScene} scene
 * @param {string[]} names
 */
function drawTruel(scene, names) {
  const places = [[320, 110], [510, 290], [130, 290]];
  const shots = scene.shots.map(([shooter, target, hit], index) => {
    const [x, y] = places[shooter];
    const [toX, toY] = target === null || target === shooter ? [x + (shooter === 2 ? -110 : 130), y - 120] : places[target];
    const length = Math.hypot(toX - x, toY - y) - 46;
    const transform = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI}) translate(0 ${scene.shots.length > 1 ? 4 + 3 * index : 0})`;
    const line = svg("path", { d: `M44 0H${length}`, "stroke-dasharray": hit ? "none" : "3 9" });
    const head = svg("path", { d: `M${length - 13} -8l13 8l-13 8`, fill: "none" });
    return svg("g", { class: "shot", transform, stroke: hit ? "#e0442e" : "var(--faint)", "stroke-width": hit ? 5 : 3, "stroke-linecap": "round" }, line, head);
  });
  const players = places.map(([x, y], seat) => {
    const isAlive = (scene.alive >> seat) & 1;
    const left = scene.bullets[seat];
    const top = seat === 0 ? y - 72 : y + 62;
    const cross = svg("path", { d: `M${x - 30} ${y - 30}l60 60m0 -60l-60 60`, stroke: "var(--ink)", "stroke-width": isAlive ? 0 : 6 });
    const facts = `hits ${scene.skill[seat]}%` + (left === null ? "" : ` · ${left} ${left === 1 ? "bullet" : "bullets"}`);
    return svg("g", { opacity: isAlive ? 1 : 0.45 }, counter(x, y, 36, seat), cross, label(x, top, isolated(names[seat], 22), "font-weight:700;font-size:19px"), label(x, top + 22, facts));
  });
  return [...shots, ...players];
}

/**
 * @param {MazeScene} scene
 * @param {string[]} names
 */
function drawMaze(scene, names) {
  const tiles = [...scene.tiles];
  const size = 380 / Math.max(scene.columns, tiles.length / scene.columns);
  /** @type {(connector: string, x: number, y: number, side: number) => SVGElement} */
  const tile = (connector, x, y, side) => {
    const ways = [["│└┘├┴┤┼", 0, -1], ["│┐┌┬├┤┼", 0, 1], ["─┐┘┬┴┤┼", -1, 0], ["─└┌┬├┴┼", 1, 0]];
    const d = ways.filter(([open]) => String(open).includes(connector)).map(([, across, down]) => `M0 0L${+across / 2} ${+down / 2}`).join("");
    const ground = svg("rect", { x: -0.49, y: -0.49, width: 0.98, height: 0.98, rx: 0.06, fill: "#7d6a4f" });
    const road = svg("path", { d, stroke: "#f3e9d2", "stroke-width": 0.36 });
    return svg("g", { transform: `translate(${x} ${y}) scale(${side})` }, ground, road, svg("circle", { r: 0.18, fill: "#f3e9d2" }));
  };
  /** @type {(place: Pair) => Pair} */
  const centre = ([row, column]) => [20 + (column + 0.5) * size, 10 + (row + 0.5) * size];
  const [line, direction] = scene.slide ?? [-1, ""];
  const from = { Left: [1, 0], Right: [-1, 0], Up: [0, 1], Down: [0, -1] }[direction] ?? [0, 0];
  const board = tiles.map((connector, index) => {
    /** @type {Pair} */
    const place = [Math.floor(index / scene.columns), index % scene.columns];
    const drawn = tile(connector, ...centre(place), size);
    return place[from[0] ? 0 : 1] === line ? svg("g", { class: "slides", style: `--from:${from[0] * size}px ${from[1] * size}px` }, drawn) : drawn;
  });
  const goals = scene.players.map(([seat, , , goal]) => {
    const [x, y] = centre(goal);
    const gem = svg("path", { d: "M0 -1L1 0L0 1L-1 0z", transform: `translate(${x} ${y}) scale(${0.3 * size})`, fill: "#fff", stroke: SEAT_COLOURS[seat], "stroke-width": 0.2 });
    return svg("g", {}, gem, label(x, y + 0.1 * size, String(seat), `fill:${SEAT_COLOURS[seat]};font-weight:700;font-size:${0.28 * size}px`));
  });
  const players = scene.players.flatMap(([seat, position, , , treasures]) => {
    const [x, y] = centre(position);
    const shift = 0.16 * size * scene.players.filter(([other, place]) => other < seat && String(place) === String(position)).length;
    const row = 32 + 44 * seat;
    return [counter(x + shift, y + shift, 0.26 * size, seat), counter(436, row, 14, seat), label(458, row - 2, isolated(names[seat], 17), "text-anchor:start;font-weight:700"), label(458, row + 15, `◆ ${treasures}`, "text-anchor:start")];
  });
  return [...board, ...goals, ...players, tile(scene.spare, 446, 350, 48), label(480, 356, "the spare", "text-anchor:start")];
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
  return [...lines, ...nodes];
}

/**
 * @param {PeterScene} scene
 * @param {string[]} names
 */
function drawPeter(scene, names) {
  return scene.hands.flatMap((hand, seat) => {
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
}

/** @type {Record<string, (scene: any, names: string[]) => SVGElement[]>} */
const SCENES = { truel: drawTruel, maze: drawMaze, duel: drawDuel, peter: drawPeter };
