// The board with its pieces, worked by pointer or keyboard.

import { fill, find, say, svg } from "./dom.js";
import * as motion from "./motion.js";
import { holding, inkOn, isDark, lettering, piece } from "./pieces.js";
import { shape, surface, viewBox } from "./surface.js";
import { halfTurn, keepUpright } from "./turning.js";
import { inWords } from "./values.js";

/** @import { Contents, Drawing, Point } from "./types.js" */
/** @import { Shown } from "./values.js" */

/**
 * What to show. Cells are given by index.
 * @typedef {object} Scene
 * @property {Drawing} drawing
 * @property {Record<string, string>} written
 * @property {Contents[]} contents
 * @property {number[]} last
 * @property {Set<number>} open Cells that can be picked now.
 * @property {number[]} picked
 * @property {number[]} hinted
 * @property {number[]} announced Where the moves announced so far land.
 * @property {Map<number, Shown>} values
 * @property {number} side Who is choosing.
 * @property {boolean} turned
 */

const board = find("board", SVGSVGElement);
const MOST_PIECES_POINTED_OUT = 4;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Scene | null} */
let scene = null;
let geometry = "";
/** Each cell's element, and what it was drawn from. @type {{element: SVGElement, key: string}[]} */
let drawn = [];
let cursor = 0;
const outline = svg("g", { id: "cursor" });
const ghosts = svg("g", { id: "ghosts", "aria-hidden": "true" });

/**
 * @param {Scene} scene
 * @param {number} index
 */
function describe({ drawing, contents, open, values }, index) {
  const worth = values.get(index);
  const { sides, kind, seeds } = contents[index];
  const pieces = drawing.sides.filter((_, side) => sides[side]).map((side) => side.name).join(" and ");
  const held = [pieces, kind !== null && drawing.kinds[kind], seeds > 0 && `${seeds} seeds`].filter(Boolean);
  return `${drawing.cells[index].name}: ${held.join(" ") || "empty"}${open.has(index) ? ", can be picked" : ""}${worth ? `, worth ${inWords(worth)}` : ""}`;
}

/** @param {Shown} worth */
const badge = (worth) =>
  svg(
    "g",
    { class: `value${worth.best ? " best" : ""}`, "data-upright": "" },
    svg("rect", { x: -0.33, y: -0.19, width: 0.66, height: 0.38, rx: 0.19, fill: `hsl(${Math.round(worth.score * 140)} 70% 82%)` }),
    lettering(inWords(worth), 0.25, [0, 0]),
  );

/**
 * @param {Scene} scene
 * @param {number} index
 * @param {boolean} pointOut Whether open cells are few enough to be worth marking.
 */
function drawCell(scene, index, pointOut) {
  const { drawing, contents, side } = scene;
  const held = contents[index];
  const [open, picked, last] = [scene.open.has(index), scene.picked.includes(index), scene.last.includes(index)];
  const [hinted, order] = [scene.hinted.includes(index), scene.announced.indexOf(index) + 1];
  const worth = scene.values.get(index);
  const key = JSON.stringify([worth, held, open, open && pointOut, picked, last, hinted, order, order && side]);
  if (key === drawn[index].key) return;
  drawn[index].key = key;
  const { element } = drawn[index];
  const full = held.sides.includes(true) || held.kind !== null || held.seeds > 0;
  const crowded = held.kind !== null || drawing.tiling === "pits" || held.seeds > 0 || held.figures.over.length + held.figures.under.length > 0;
  const ghost = order > 0 && svg("g", { class: "announced piece", transform: "scale(0.8)" }, piece(drawing, side, null));
  element.setAttribute("class", `cell${open ? " open" : ""}${picked ? " picked" : ""}`);
  fill(element, [
    svg("title", {}, describe(scene, index)),
    shape(drawing, drawing.cells[index], { class: "halo" }),
    holding(drawing, index, held),
    ghost,
    ghost && lettering(String(order), 0.34, [0, 0], { fill: "#e4572e", "font-weight": 700 }),
    open && pointOut && svg("circle", full ? { class: "target round", r: 0.46 } : { class: "target", r: 0.11 }),
    last && svg("polygon", { class: "last", "data-upright": "", points: "0,-0.13 0.13,0.1 -0.13,0.1", transform: crowded && "translate(0.34 -0.34)" }),
    hinted && svg("circle", { class: "hinted", r: 0.44 }),
    worth && badge(worth),
  ]);
  if (scene.turned) keepUpright(element);
}

/**
 * The empty board, with its cells named as the game's notation names them: in their labels, or else in their corners.
 * @param {Scene} scene
 */
function labelled({ drawing, written, turned }) {
  const names = new Map(Object.entries(written));
  const labels = drawing.labels.map((label) => ({ ...label, text: names.get(label.text) ?? label.text }));
  const unlabelled = drawing.cells.filter(({ name }) => names.has(name) && drawing.labels.every(({ text }) => text !== name));
  const corner = turned ? 0.36 : -0.36;
  const look = { fill: inkOn(drawing.colour), "aria-hidden": "true" };
  const corners = unlabelled.map(({ name, at: [x, y] }) => lettering(written[name], 0.19, [x + corner, y + corner], look));
  return svg("g", {}, surface({ ...drawing, labels }), ...corners);
}

/** @param {number} index */
function placeCursor(index) {
  if (!scene) return;
  cursor = index;
  const site = scene.drawing.cells[index];
  outline.setAttribute("transform", `translate(${site.at})`);
  fill(outline, [shape(scene.drawing, site, {})]);
}

/**
 * The cell that an arrow key leads to: the nearest that way, preferring the same column. On hexagons the next
 * row lies half a cell aside, and must not lose to the one after it.
 * @param {Drawing} drawing
 * @param {Point} arrow
 */
function neighbour({ cells, tiling }, [right, down]) {
  const straightness = tiling === "hexagons" && down ? 1 : 4;
  const from = cells[cursor];
  let [best, least] = [cursor, Infinity];
  cells.forEach(({ at, column }, index) => {
    const [x, y] = [at[0] - from.at[0], at[1] - from.at[1]];
    const [along, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
    const cost = along + straightness * aside + (column === from.column ? 0 : 0.01);
    if (along > 0.1 && cost < least) [best, least] = [index, cost];
  });
  return best;
}

/** @param {Scene} next */
export function show(next) {
  const { drawing, contents, open, picked, last, turned } = next;
  const now = JSON.stringify([drawing, next.written, turned]);
  const before = now === geometry ? scene?.contents : null;
  const isSameGame = scene?.drawing === drawing;
  scene = next;
  if (!before) {
    motion.settle();
    geometry = now;
    drawn = drawing.cells.map(({ name, at }, index) => ({
      element: svg("g", { transform: `translate(${at})`, "data-cell": name, "data-index": index }),
      key: "",
    }));
    board.classList.toggle("dark", isDark(drawing.colour));
    board.setAttribute("viewBox", viewBox(drawing));
    const ground = labelled(next);
    if (turned) keepUpright(ground);
    fill(board, [svg("g", { transform: turned && halfTurn(viewBox(drawing)) }, ground, ...drawn.map((cell) => cell.element), ghosts, outline)]);
    placeCursor(cursor < drawing.cells.length && isSameGame ? cursor : 0);
  }
  const vacant = contents.filter((held) => !held.sides.includes(true) && held.kind === null).length;
  const onPieces = [...open].some((index) => contents[index].sides.includes(true));
  const few = onPieces ? open.size <= MOST_PIECES_POINTED_OUT : open.size < vacant * 0.75;
  const pointOut = picked.length > 0 || drawing.tiling === "pits" || few;
  drawing.cells.forEach((_, index) => drawCell(next, index, pointOut));
  if (!before || before === contents) return;
  const add = (/** @type {SVGElement} */ ghost) => {
    if (turned) keepUpright(ghost);
    ghosts.append(ghost);
  };
  const held = (/** @type {number} */ cell) => drawn[cell].element.querySelector(".piece");
  motion.show({ drawing, before, after: contents, path: picked.length ? picked : last, held, add });
}

/** @param {(cell: number) => void} pick */
export function start(pick) {
  board.addEventListener("click", ({ target }) => {
    const index = target instanceof Element && target.closest("[data-index]")?.getAttribute("data-index");
    if (!index) return;
    placeCursor(Number(index));
    pick(cursor);
  });
  board.addEventListener("keydown", (event) => {
    if (!scene || event.altKey || event.ctrlKey || event.metaKey) return;
    const [arrow, sign] = [ARROWS[event.key], scene.turned ? -1 : 1];
    if (event.key === "Enter" || event.key === " ") pick(cursor);
    else if (arrow) placeCursor(neighbour(scene.drawing, [arrow[0] * sign, arrow[1] * sign]));
    else return;
    event.preventDefault();
    say("spoken", describe(scene, cursor));
  });
}
