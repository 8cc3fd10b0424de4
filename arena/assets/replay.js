// A recorded game that can be played, paused and stepped.

/** @typedef {{id: string, names: string[], frames: [string, unknown][]}} Recording */

/** How many milliseconds a step stays while a game plays by itself. A shot and its fall take the first second. */
const STEP_TIME = 1800;

/**
 * It stops by itself once it is off the page.
 * @param {string} game
 * @param {Recording} recording
 * @param {number} stepTime
 */
function replay(game, { names, frames }, stepTime = STEP_TIME) {
  const last = frames.length - 1;
  const scene = html("div", { class: "scene", "data-kind": game });
  const caption = html("p", { class: "caption", "aria-live": "polite" });
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Step" });
  const count = html("span", { class: "count" });
  const [back, play, next] = ["Back", "Play", "Step"].map((name) => html("button", { class: name.toLowerCase() }, name));
  const views = html("table", { class: "views", "aria-label": "Each move and its view" });
  const player = html("div", { class: "replay" }, scene, caption, html("div", { class: "controls" }, back, play, next, slider, count), views);
  let timer = 0;
  let shown = -1;

  function draw() {
    const [words, state] = frames[shown];
    const moment = { words, isLast: shown === last };
    // A game that has no drawing is told in words alone.
    const { shapes, box = [640, 400], plates = [] } = state !== null && Object.hasOwn(SCENES, game) ? SCENES[game](state, names, moment) : { shapes: [] };
    scene.hidden = !shapes.length;
    scene.style.setProperty("--ratio", String(box[0] / box[1]));
    scene.replaceChildren(svg("svg", { viewBox: `0 0 ${box.join(" ")}`, "aria-hidden": "true" }, ...shapes), html("ul", { class: "plates" }, ...plates));
    caption.textContent = words.replace(/\{(\d)\}/g, (_, seat) => isolated(names[seat] ?? ""));
    views.replaceChildren(...(game === "custom" && state ? viewRows(/** @type {CustomScene} */ (state), names) : []));
    count.textContent = `${shown} / ${last}`;
  }

  /**
   * @param {number} step
   * @param {boolean} goesOn
   */
  function show(step, goesOn = false) {
    slider.value = String(step);
    // To draw the same step again would fire its shots again.
    if (slider.valueAsNumber !== shown) {
      shown = slider.valueAsNumber;
      draw();
    }
    clearTimeout(timer);
    timer = goesOn && shown < last ? setTimeout(() => player.isConnected && show(shown + 1, true), stepTime) : 0;
    play.textContent = timer ? "Pause" : "Play";
  }

  /**
   * Pauses, and returns whether there was a step to go to.
   * @param {number} by
   */
  function move(by) {
    const from = shown;
    show(from + by);
    return shown !== from;
  }

  back.onclick = () => move(-1);
  next.onclick = () => move(1);
  play.onclick = () => (timer ? show(shown) : show(shown % last || 0, true));
  slider.oninput = () => show(slider.valueAsNumber);
  player.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider && !event.altKey && !event.metaKey) move(by);
  };
  show(0);
  return { player, play, move };
}
