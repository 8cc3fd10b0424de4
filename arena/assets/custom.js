// Draws one step of a teacher's own game: its picture, which is lines of characters, and each move with its view.

/** @typedef {{picture: string[], moves: [number, string, [string, unknown][]][]}} CustomScene */

/** A character's cell is this much narrower than it is high, as in a terminal. */
const CELL_WIDTH = 0.6;

/**
 * A line's cells. Each is a character, a seat's number for a counter, or a space after a wide character.
 * @param {string} line
 * @param {number} seats
 */
function cellsOf(line, seats) {
  const parts = line.split(new RegExp(`@([0-${seats - 1}])`));
  const letters = (/** @type {string} */ text) =>
    [...new Intl.Segmenter().segment(text)].flatMap(({ segment }) => (/\p{Emoji_Presentation}|\p{Script=Han}/u.test(segment) ? [segment, " "] : [segment]));
  return parts.flatMap((part, index) => /** @type {(string | number)[]} */ (index % 2 ? [Number(part)] : letters(part)));
}

/**
 * @param {CustomScene} scene
 * @param {string[]} names
 */
function drawCustom({ picture }, names) {
  const rows = picture.map((line) => cellsOf(line, names.length));
  if (!rows.length) return { shapes: [] };
  const columns = Math.max(...rows.map((cells) => cells.length));
  const height = Math.min(56, 360 / rows.length, 620 / CELL_WIDTH / columns);
  const width = CELL_WIDTH * height;
  const isCrowded = rows.some((cells) => cells.some((cell, column) => typeof cell === "number" && typeof cells[column + 1] === "number"));
  const shapes = rows.flatMap((cells, row) =>
    cells.flatMap((cell, column) => {
      const [x, y] = [320 + width * (column + 0.5 - columns / 2), 182 + height * (row + 0.5 - rows.length / 2)];
      if (typeof cell === "number") return [counter(x, y, 0.46 * (isCrowded ? width : height), cell)];
      return cell === " " ? [] : [label(x, y + 0.32 * height, cell, `font:${0.9 * height}px ui-monospace,monospace`)];
    }),
  );
  const legend = names.flatMap((name, seat) => {
    const x = (640 * seat) / names.length + 200 / names.length ** 2 + 12;
    return [counter(x, 384, 11, seat), label(x + 17, 390, isolated(name, Math.floor(50 / names.length)), "text-anchor:start")];
  });
  return { shapes: [...shapes, ...legend] };
}

/**
 * A row for each move: who made it, and all that they were shown.
 * @param {CustomScene} scene
 * @param {string[]} names
 */
function viewRows({ moves }, names) {
  return moves.map(([seat, move, view]) => {
    const fields = view.map(([name, value]) => html("span", {}, html("small", {}, name), " ", JSON.stringify(value).replaceAll(",", ", "), " "));
    const who = html("th", { scope: "row" }, html("bdi", {}, names[seat] ?? ""));
    return html("tr", {}, who, html("td", {}, html("small", {}, "sees"), " ", ...fields), html("td", {}, html("small", {}, "plays"), " ", html("b", {}, html("bdi", {}, move))));
  });
}

SCENES.custom = drawCustom;
