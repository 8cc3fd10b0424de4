// Draws one moment of Maze: the board with its rows and columns numbered, and each player's place, home and goal.

/** @typedef {{columns: number, tiles: string, spare: string, players: [number, Pair, Pair, Pair, number][], slide: [number, string] | null}} MazeScene */

/** The room for the numbers, left of the board and above it, and the length of the board's longer side. */
const MAZE_MARGIN = 28;
const MAZE_SIDE = 364;

/**
 * @param {string} connector
 * @param {Pair} centre
 * @param {number} side
 */
function mazeTile(connector, [x, y], side) {
  const ways = [["│└┘├┴┤┼", 0, -1], ["│┐┌┬├┤┼", 0, 1], ["─┐┘┬┴┤┼", -1, 0], ["─└┌┬├┴┼", 1, 0]];
  const d = ways.filter(([open]) => String(open).includes(connector)).map(([, across, down]) => `M0 0L${+across / 2} ${+down / 2}`).join("");
  const ground = svg("rect", { x: -0.49, y: -0.49, width: 0.98, height: 0.98, rx: 0.06, fill: "#7d6a4f" });
  const road = svg("path", { d, stroke: "#f3e9d2", "stroke-width": 0.36 });
  return svg("g", { transform: `translate(${x} ${y}) scale(${side})` }, ground, road, svg("circle", { r: 0.18, fill: "#f3e9d2" }));
}

/**
 * A house or a gem, with its seat's number. Without a seat, it is the one in the key.
 * @param {"home" | "goal"} kind
 * @param {Pair} centre
 * @param {number} radius
 * @param {number | null} seat
 */
function mazeMarker(kind, [x, y], radius, seat) {
  const colour = seat === null ? "#555f70" : SEAT_COLOURS[seat];
  const d = kind === "home" ? "M0 -1.15L1.1 -0.15H0.8V0.9H-0.8V-0.15H-1.1z" : "M0 -1.15L1.1 0L0 1.15L-1.1 0z";
  const shape = svg("path", { d, transform: `translate(${x} ${y}) scale(${radius})`, fill: "#fff", stroke: colour, "stroke-width": 0.22, "stroke-linejoin": "round" });
  return svg("g", seat === null ? {} : { class: kind }, shape, label(x, y + 0.48 * radius, String(seat ?? ""), `fill:${colour};font-weight:700;font-size:${1.25 * radius}px`));
}

/**
 * @param {MazeScene} scene
 * @param {string[]} names
 * @returns {Drawing}
 */
function drawMaze(scene, names) {
  const tiles = [...scene.tiles];
  const counts = [tiles.length / scene.columns, scene.columns];
  const size = MAZE_SIDE / Math.max(...counts);
  /** @type {(place: Pair, shift?: Pair) => Pair} */
  const centre = ([row, column], [across, down] = [0, 0]) => [MAZE_MARGIN + (column + 0.5 + across) * size, MAZE_MARGIN + (row + 0.5 + down) * size];
  const [line, direction] = scene.slide ?? [-1, ""];
  const from = { Left: [1, 0], Right: [-1, 0], Up: [0, 1], Down: [0, -1] }[direction] ?? [0, 0];
  const slidAxis = from[0] ? 0 : 1;
  const board = tiles.map((connector, index) => {
    /** @type {Pair} */
    const place = [Math.floor(index / scene.columns), index % scene.columns];
    const drawn = mazeTile(connector, centre(place), size);
    return place[slidAxis] === line ? svg("g", { class: "slides", style: `--from:${from[0] * size}px ${from[1] * size}px` }, drawn) : drawn;
  });
  // Where the tiles are too small for a number each, every second or third has one.
  const every = Math.ceil(20 / size);
  const numbers = ["row", "column"].flatMap((kind, axis) =>
    Array.from({ length: counts[axis] }, (_, index) => index).filter((index) => index % every === 0).map((index) => {
      const [x, y] = centre([index, index]);
      const style = axis === slidAxis && index === line ? "fill:var(--accent);font-weight:800;font-size:20px" : "fill:var(--faint);font-size:17px";
      return svg("g", { class: `${kind}-number` }, axis ? label(x, MAZE_MARGIN - 8, String(index), style) : label(MAZE_MARGIN / 2 - 1, y + 6, String(index), style));
    }),
  );
  /**
   * How many earlier seats have the same place, so that none hides another.
   * @type {(player: MazeScene["players"][0], part: number) => number}
   */
  const earlier = (player, part) => scene.players.filter((other) => other[0] < player[0] && String(other[part]) === String(player[part])).length;
  const homes = scene.players.map((own) => mazeMarker("home", centre(own[2], [-0.28, -0.27 + 0.25 * earlier(own, 2)]), 0.21 * size, own[0]));
  const goals = scene.players.map((own) => mazeMarker("goal", centre(own[3], [0.28, -0.27 + 0.25 * earlier(own, 3)]), 0.21 * size, own[0]));
  const players = scene.players.map((own) => counter(...centre(own[1], [0.2 * earlier(own, 1), 0.1 + 0.1 * earlier(own, 1)]), 0.25 * size, own[0]));

  const [right, bottom] = centre([counts[0] - 0.5, counts[1] - 0.5]);
  const x = right + 42;
  const key = [mazeTile(scene.spare, [x, 54], 52), label(x, 100, "spare"), mazeMarker("home", [x, 140], 14, null), label(x, 174, "home"), mazeMarker("goal", [x, 212], 14, null), label(x, 246, "goal")];
  const plates = names.map((name, seat) => {
    const player = scene.players.find(([own]) => own === seat);
    if (!player) return plate(seat, name, "out", html("b", {}, "✕ out"), "");
    const [home, goal] = [player[2], player[3]].map((place) => `(${place.join(", ")})`);
    return plate(seat, name, "", `◆ ${player[4]} · goal ${goal}`, `home ${home}`);
  });
  return { box: [x + 36, Math.max(256, bottom + 4)], shapes: [...board, ...numbers, ...homes, ...goals, ...players, ...key], plates };
}

SCENES.maze = drawMaze;
