// Draws one moment of a truel: three figures at dawn, each shot, and who falls. The picture is whole without its
// animations, which only lead up to it.

/** @typedef {[number, number | null, boolean]} Shot The shooter, the target unless it is the air, and whether it hit. */
/** @typedef {{skill: number[], alive: number, bullets: (number | null)[], shots: Shot[]}} TruelScene */
/** @typedef {"standing" | "falling" | "down"} Posture */
/** @typedef {{seat: number, posture: Posture, facing: number, angle: number | null, isArmed: boolean, hasWon: boolean}} Pose */

/** Where each seat's feet are, and its size. The middle one stands further back, so that shots pass in front of it. */
const STANCES = [{ x: 112, y: 322, size: 1.12 }, { x: 320, y: 192, size: 0.88 }, { x: 528, y: 322, size: 1.12 }];
/** A figure is drawn facing right, with its feet at the origin. */
const SHOULDER_HEIGHT = 84;
const MUZZLE_REACH = 64;
const DARK = "#26202b";
const SKIN = "#f6e3c5";
/** Each seat has a hat of its own, which tells it apart in grey. */
const HATS = ["M-20 0h40v-4h-8l2-23h-28l2 23h-8z", "M-27-8q27 14 54 0q-3 9-14 10h-26q-11-1-14-10zM-13-2l3-17q10 5 20 0l3 17z", "M-21 1h42v-4h-6a15 18 0 0 0-30 0h-6z"];

/**
 * @param {string} d
 * @param {string} fill
 * @param {Attributes} more
 */
function filledPath(d, fill, more = {}) {
  return svg("path", { d, fill, ...more });
}

/**
 * @param {string} d
 * @param {string} stroke
 * @param {number} width
 * @param {Attributes} more
 */
function strokedPath(d, stroke, width, more = {}) {
  return svg("path", { d, fill: "none", stroke, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round", ...more });
}

/**
 * @param {Pair} place
 * @param {string} kind The class of what is placed, which may animate it around that place.
 * @param {...SVGElement} parts
 */
function placed([x, y], kind, ...parts) {
  return svg("g", { transform: `translate(${x} ${y})` }, svg("g", { class: kind }, ...parts));
}

/**
 * @param {number} radius
 * @param {number} points
 * @param {string} fill
 */
function starburst(radius, points, fill) {
  const corners = Array.from({ length: 2 * points }, (_, index) => {
    const [turn, reach] = [(Math.PI * index) / points, index % 2 ? 0.45 * radius : radius];
    return `${(reach * Math.sin(turn)).toFixed(1)},${(-reach * Math.cos(turn)).toFixed(1)}`;
  });
  return svg("polygon", { points: corners.join(" "), fill });
}

/** The sky is the picture's background. */
function landscape() {
  /** @type {(x: number, y: number, size: number) => SVGElement} */
  const tree = (x, y, size) => {
    const crown = [[0, -62, 22], [-17, -46, 17], [17, -47, 18]].map(([cx, cy, r]) => svg("circle", { cx, cy, r }));
    return svg("g", { transform: `translate(${x} ${y}) scale(${size})`, fill: "#5d5273" }, filledPath("M-4 0l1-40h6l1 40z", "#5d5273"), ...crown);
  };
  return [
    ...[[86, 0.14], [60, 0.22], [38, 1]].map(([r, opacity]) => svg("circle", { cx: 452, cy: 146, r, fill: "#fff3c9", opacity })),
    filledPath("M0 140q70-42 150-14t170 12t150 14t170-34v80H0z", "#b9849a"),
    tree(34, 176, 1.1), tree(204, 172, 0.55), tree(610, 178, 0.9),
    filledPath("M0 168q160 8 320-4t320 8v180H0z", "#e9c893"),
    filledPath("M0 250q180-30 340-8t300-10v120H0z", "#dfb981"),
    ...[[238, 300], [400, 274], [356, 326], [170, 208], [470, 200]].map(([x, y]) => strokedPath(`M${x} ${y}l-4-7m4 7v-10m0 10l5-7`, "#b08c55", 2)),
  ];
}

function pistol() {
  return filledPath("M-2-7h28v6h-18l-3 12h-8l2-12z", DARK);
}

/**
 * One who stands, without the hat.
 * @param {Pose} pose
 */
function bodyOf({ seat, posture, facing, angle, isArmed, hasWon }) {
  const coat = SEAT_COLOURS[seat];
  const isUp = posture === "standing";
  /** @type {(x: number, degrees: number, kind: string, ...held: SVGElement[]) => SVGElement} */
  const arm = (x, degrees, kind, ...held) => {
    const sleeve = [strokedPath("M0 0H31", DARK, 12), strokedPath("M0 0H31", coat, 9)];
    const hand = svg("circle", { cx: 38, r: 5, fill: SKIN, stroke: DARK, "stroke-width": 1.5 });
    return placed([x, -SHOULDER_HEIGHT], "", svg("g", { class: kind, style: `rotate:${degrees}deg` }, ...sleeve, ...held.map((part) => placed([38, 3], "", part)), hand));
  };
  const eyes = isUp ? strokedPath("M2-108v2M9-108v2", DARK, 3) : strokedPath("M-2-110l5 5m0-5l-5 5M6-110l5 5m0-5l-5 5", DARK, 1.6);
  const number = svg("g", { transform: `scale(${facing} 1)` }, label(-2 * facing, -56, String(seat), "fill:#fff;font-weight:700;font-size:22px"));
  return [
    hasWon ? arm(-11, -125, "cheers") : arm(-11, 108, ""),
    strokedPath("M-6-36l-5 33h7M6-36l6 33h8", DARK, 8),
    filledPath("M-12-92h24q5 2 5 10l4 50q-22 6-45-1l7-49q0-8 5-10z", coat, { stroke: DARK, "stroke-width": 1.5 }),
    strokedPath("M-18-48h36", DARK, 4),
    number,
    svg("circle", { cy: -106, r: 14, fill: SKIN, stroke: DARK, "stroke-width": 1.5 }),
    filledPath("M-10-94h20l-8 13z", "#fff"),
    eyes,
    ...(hasWon ? [strokedPath("M0-100q5 4 10-1", DARK, 1.6)] : []),
    arm(13, angle ?? 68, angle === null ? "" : "aims", ...(isArmed ? [pistol()] : [])),
  ];
}

/** @param {Pose} pose */
function figure(pose) {
  const { seat, posture, facing, hasWon } = pose;
  const { x, y, size } = STANCES[seat];
  const hat = () => placed([0, -116], "", filledPath(HATS[seat], DARK));
  const standing = () => [...bodyOf({ ...pose, posture: "standing" }), hat()];
  const shadow = svg("ellipse", { rx: posture === "standing" ? 34 : 72, ry: 7, fill: "#5a3d2b", opacity: 0.25 });
  const parts = [shadow];
  if (posture === "standing") {
    parts.push(...standing(), ...(hasWon ? [placed([0, -162], "lands", starburst(17, 5, DARK), starburst(13, 5, "#ffd23f"))] : []));
  } else {
    // A faint figure stays where it stood, since the step's shots begin and end there.
    if (posture === "falling") parts.push(svg("g", { class: "stood" }, ...standing()));
    // The middle one turns to whoever it faces, but it must lie the same way in every step.
    const turn = seat === 1 ? facing : 1;
    const lying = bodyOf({ ...pose, facing: facing * turn, angle: null, isArmed: false });
    parts.push(svg("g", { transform: `scale(${turn} 1)` }, svg("g", { class: `lies ${posture}` }, ...lying), svg("g", { class: `hat ${posture}` }, hat())));
  }
  return svg("g", { class: "figure", "data-posture": posture, transform: `translate(${x} ${y}) scale(${facing * size} ${size})` }, ...parts);
}

/**
 * The point so far in front of a seat's feet and so high above them, in the figure's own units.
 * @param {number} seat
 * @param {number} forward Negative is to the left.
 * @param {number} height
 * @returns {Pair}
 */
function pointAt(seat, forward, height) {
  const { x, y, size } = STANCES[seat];
  return [x + size * forward, y - size * height];
}

/**
 * What becomes of a shot, and where it ends.
 * @param {Shot} shot
 * @param {number} facing
 * @param {Posture[]} postures
 * @returns {[string, Pair]}
 */
function outcomeOf([shooter, target, hit], facing, postures) {
  if (target === null) return ["air", [pointAt(shooter, 62 * facing, 0)[0], shooter === 1 ? 12 : 46]];
  if (target === shooter) return ["self", pointAt(shooter, 18 * facing, 2)];
  if (postures[target] === "down") return ["wasted", pointAt(target, -30 * facing, 22)];
  // Two who fire at each other do so along two lines.
  const apart = shooter < target ? 0 : 14;
  if (hit) return ["hit", pointAt(target, -14 * facing, 76 - apart)];
  // A miss passes over a hat, or between the two in front it falls short, so that it goes through nobody.
  if (shooter === 1) return ["miss", pointAt(target, 64 * facing, 146)];
  return ["miss", target === 1 ? pointAt(target, -12 * facing, 180) : pointAt(target, -66 * facing, 6)];
}

/**
 * @param {Pair} place
 * @param {string} word
 * @param {boolean} isLoud
 */
function exclamation([x, y], word, isLoud) {
  const style = `font-size:${isLoud ? 28 : 22}px;font-weight:800;paint-order:stroke;stroke-width:5px;stroke-linejoin:round;` + (isLoud ? "fill:#fff;stroke:#a31515" : `fill:${DARK};stroke:#fff6e4`);
  return placed([Math.max(54, Math.min(586, x)), Math.max(26, y)], "lands", label(0, 0, word, style));
}

/**
 * Returns the angle of the shooter's arm, and the flash, the bullet's way and its end.
 * @param {Shot} shot
 * @param {number} facing
 * @param {Posture[]} postures
 */
function drawShot(shot, facing, postures) {
  const [outcome, end] = outcomeOf(shot, facing, postures);
  const shoulder = pointAt(shot[0], 13 * facing, SHOULDER_HEIGHT);
  const turn = Math.atan2(end[1] - shoulder[1], end[0] - shoulder[0]);
  const reach = (MUZZLE_REACH + 8) * STANCES[shot[0]].size;
  /** @type {Pair} */
  const muzzle = [shoulder[0] + reach * Math.cos(turn), shoulder[1] + reach * Math.sin(turn)];
  const way = [end[0] - muzzle[0], end[1] - muzzle[1]];
  const hits = outcome === "hit" || outcome === "self";
  const line = `M0 0l${way.join(" ")}`;
  const trail = hits ? [strokedPath(line, "#a31515", 7), strokedPath(line, "#fff3c9", 2.5)] : [strokedPath(line, DARK, 3, { "stroke-dasharray": "2 9" })];
  const mark = hits ? [starburst(24, 9, "#a31515"), starburst(14, 9, "#ffd23f")] : [svg("circle", { r: 5, fill: DARK, stroke: "#fff6e4", "stroke-width": 2 })];
  const word = { air: "air", self: "own foot!", wasted: "wasted", hit: "hit!", miss: "miss" }[outcome] ?? "";
  const [across, up] = { air: [34 * facing, 14], self: [-18 * facing, -150 * STANCES[shot[0]].size], hit: [62 * facing, -16], wasted: [-24 * facing, -22] }[outcome] ?? (shot[1] === 1 ? [-42 * facing, 4] : [0, -16]);
  const parts = [placed(muzzle, "flies", ...trail), placed(muzzle, "flashes", starburst(15, 7, "#f07818"), starburst(9, 7, "#fff3c9")), placed(end, "lands", ...mark), exclamation([end[0] + across, end[1] + up], word, hits)];
  const angle = (Math.atan2(Math.sin(turn), facing * Math.cos(turn)) * 180) / Math.PI;
  return { angle, drawn: svg("g", { class: "shot", "data-outcome": outcome }, ...parts) };
}

/**
 * A forfeit, in which the pistol blows up in the hand.
 * @param {number} seat
 * @param {number} facing
 */
function drawForfeit(seat, facing) {
  const smoke = [[-14, -20, 15], [8, -30, 18], [24, -12, 13]].map(([cx, cy, r]) => svg("circle", { cx, cy, r, fill: "#6d6673", opacity: 0.85 }));
  const blast = placed(pointAt(seat, 38 * facing, 44), "lands", ...smoke, starburst(28, 11, "#a31515"), starburst(17, 11, "#ffd23f"));
  return svg("g", { class: "shot", "data-outcome": "forfeit" }, blast, exclamation(pointAt(seat, 0, 150), "forfeit!", true));
}

/** @param {number | null} left */
function bulletsLeft(left) {
  if (left === null) return "∞ bullets";
  const pips = Array.from({ length: left <= 6 ? left : 0 }, () => html("i", { class: "bullet" }));
  return html("span", {}, ...pips, `${left || "no"} ${left === 1 ? "bullet" : "bullets"}`);
}

/**
 * @param {TruelScene} scene
 * @param {string[]} names
 * @param {Moment} moment
 * @returns {Drawing}
 */
function drawTruel(scene, names, { words, isLast }) {
  const seats = [0, 1, 2];
  const forfeits = seats.filter((seat) => words.includes(`{${seat}}'s pistol blows up`));
  // A long game leaves out steps, so who falls now is read from this step alone.
  const falls = (/** @type {number} */ seat) => forfeits.includes(seat) || scene.shots.some(([, target, hit]) => hit && target === seat);
  /** @type {Posture[]} */
  const postures = seats.map((seat) => ((scene.alive >> seat) & 1 ? "standing" : falls(seat) ? "falling" : "down"));
  const middleFacing = () => {
    const other = scene.shots.find(([shooter, target]) => shooter === 1 && target !== null && target !== 1)?.[1] ?? scene.shots.find(([, target]) => target === 1)?.[0];
    return other === 0 || (other !== 2 && postures[2] === "down") ? -1 : 1;
  };
  const facings = [1, middleFacing(), -1];
  const shots = new Map(scene.shots.map((shot) => [shot[0], drawShot(shot, facings[shot[0]], postures)]));
  const hasWon = (/** @type {number} */ seat) => isLast && postures[seat] === "standing";
  const pose = (/** @type {number} */ seat) => {
    const angle = shots.get(seat)?.angle ?? null;
    return { seat, posture: postures[seat], facing: facings[seat], angle, isArmed: angle !== null || scene.bullets[seat] !== 0, hasWon: hasWon(seat) };
  };
  const plates = seats.map((seat) => {
    const state = hasWon(seat) ? "wins" : postures[seat] === "standing" ? "" : "out";
    const skill = html("span", { class: "skill", style: `--up:${scene.skill[seat]}%` }, `hits ${scene.skill[seat]}%`);
    return plate(seat, names[seat], state, skill, state ? html("b", {}, state === "wins" ? "★ wins" : "✕ out") : bulletsLeft(scene.bullets[seat]));
  });
  const action = [...[...shots.values()].map(({ drawn }) => drawn), ...forfeits.map((seat) => drawForfeit(seat, facings[seat]))];
  return { box: [640, 344], shapes: [...landscape(), ...[1, 0, 2].map((seat) => figure(pose(seat))), ...action], plates };
}

SCENES.truel = drawTruel;
