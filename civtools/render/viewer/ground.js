/** Drawing land and sea, with the works and one layer. */

import { INK, SIGNS, stamp } from "viewer/art.js";
import { KEY } from "viewer/atlas.js";
import { COLUMNS, ROWS, wrap } from "viewer/camera.js";
/** @import {Atlas} from "./atlas.js" */
/** @import {Camera} from "./camera.js" */
/** @import {City} from "./types.js" */

/** @typedef {{x: number, y: number, index: number, left: number, top: number, right: number, bottom: number}} Cell */

const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];
const SMALLEST_SIGN = 7,
  SMALLEST_NUMBER = 17;

/** @type {(cell: Cell, step: number[]) => number} */
const beside = ({ x, y }, [dx, dy]) => (y + dy) * COLUMNS + wrap(x + dx);

/** The tiles in view, on whole device pixels so that no seams show. @type {(camera: Camera, ratio: number) => Cell[]} */
function cellsInView(camera, ratio) {
  const [west, north] = camera.pointAt(0, 0),
    [east, south] = camera.pointAt(camera.width, camera.height);
  const size = camera.scale * ratio,
    cells = [];
  const first = Math.floor(Math.max(west, camera.x - COLUMNS / 2 + 0.5)),
    last = Math.min(east, first + COLUMNS);
  for (let y = Math.max(Math.floor(north), 0); y < Math.min(south, ROWS); y++) {
    for (let x = first; x < last; x++) {
      const [left, top, right, bottom] = [x - west, y - north, x + 1 - west, y + 1 - north].map(
        (edge) => Math.round(edge * size),
      );
      cells.push({ x: wrap(x), y, index: y * COLUMNS + wrap(x), left, top, right, bottom });
    }
  }
  return cells;
}

/** @type {(pen: CanvasRenderingContext2D, cell: Cell, color: string, grow?: number, radii?: number[]) => void} */
function fill(pen, { left, top, right, bottom }, color, grow = 0, radii) {
  const box = /** @type {const} */ ([
    left - grow,
    top - grow,
    right - left + 2 * grow,
    bottom - top + 2 * grow,
  ]);
  pen.fillStyle = color;
  if (!radii?.some(Boolean)) return pen.fillRect(...box);
  pen.beginPath();
  pen.roundRect(
    ...box,
    radii.map((radius) => radius && radius + grow),
  );
  pen.fill();
}

/** @type {(pen: CanvasRenderingContext2D, cells: Cell[], color: string, width: number, stepsOf: (cell: Cell) => number[][]) => void} */
function spokes(pen, cells, color, width, stepsOf) {
  Object.assign(pen, { strokeStyle: color, lineWidth: Math.max(width, 1), lineCap: "round" });
  pen.beginPath();
  for (const cell of cells) {
    const half = (cell.right - cell.left) / 2,
      x = cell.left + half,
      y = (cell.top + cell.bottom) / 2,
      steps = stepsOf(cell);
    for (const [dx, dy] of steps.length
      ? steps
      : [
          [-0.3, 0],
          [0.3, 0],
        ]) {
      pen.moveTo(x, y);
      pen.lineTo(x + dx * half, y + dy * half);
    }
  }
  pen.stroke();
}

/** @type {(atlas: Atlas, layer: string, index: number) => string | undefined} */
function tintOf(atlas, layer, index) {
  if (layer === "continents") return KEY.continents[atlas.continent[index] % KEY.continents.length];
  if (layer === "sites")
    return atlas.sites[index] ? KEY.sites[atlas.sites[index] % KEY.sites.length] : "#8a8a86";
  return layer === "owners" ? atlas.world.civs[atlas.lands[index]]?.fill : undefined;
}

/** @type {(pen: CanvasRenderingContext2D, atlas: Atlas, cells: Cell[], size: number) => void} */
function drawWorks(pen, atlas, cells, size) {
  const marks = Object.fromEntries(atlas.marks.map(({ name, tiles }) => [name, tiles]));
  /** @param {Cell} cell */
  const roadSteps = (cell) => {
    const paved = (/** @type {number[]} */ step) => marks.road.has(beside(cell, step));
    // A diagonal beside a straight stretch only clutters.
    return [
      ...SIDES.filter(paved),
      ...CORNERS.filter(([dx, dy]) => paved([dx, dy]) && !paved([dx, 0]) && !paved([0, dy])),
    ];
  };
  spokes(
    pen,
    cells.filter((cell) => marks.road.has(cell.index)),
    "#765230",
    size / 13,
    roadSteps,
  );
  spokes(
    pen,
    cells.filter((cell) => marks.railroad.has(cell.index)),
    "#2c282c",
    size / 8,
    roadSteps,
  );
  for (const { name, tiles } of atlas.marks.filter((mark) => mark.name in SIGNS)) {
    for (const { index, left, top } of cells.filter((cell) => tiles.has(cell.index))) {
      pen.drawImage(
        stamp(name === "resource" && !atlas.isLand(index) ? "fish" : name, size),
        left,
        top,
      );
    }
  }
}

/** @type {(pen: CanvasRenderingContext2D, numbers: Uint8Array, land: Cell[], ratio: number, once: boolean, cities: City[]) => void} */
function drawNumbers(pen, numbers, land, ratio, once, cities) {
  let cells = land.filter((cell) => numbers[cell.index]);
  if (once) {
    const regions = [...new Set(cells.map((cell) => numbers[cell.index]))].map((number) =>
      cells.filter((cell) => numbers[cell.index] === number),
    );
    // Near the middle, but clear of the cities and their names.
    const room = (/** @type {Cell} */ { x, y }) =>
      Math.min(3, ...cities.map((city) => Math.hypot((city.x - x) / 2, city.y - y)));
    cells = regions.map((region) => {
      const inland = region.filter((cell) => cell.y > 1 && cell.y < ROWS - 2),
        middle = inland[inland.length >> 1] ?? region[0];
      const merit = (/** @type {Cell} */ cell) =>
        20 * room(cell) - Math.hypot(cell.x - middle.x, cell.y - middle.y);
      return inland.reduce((best, cell) => (merit(cell) > merit(best) ? cell : best), middle);
    });
  }
  Object.assign(pen, {
    font: `600 ${(once ? 18 : 11) * ratio}px system-ui, sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });
  Object.assign(pen, {
    fillStyle: INK,
    strokeStyle: "#fffc",
    lineWidth: 3 * ratio,
    lineJoin: "round",
  });
  for (const { index, left, top, right, bottom } of cells) {
    for (const write of once ? [pen.strokeText, pen.fillText] : [pen.fillText])
      write.call(pen, String(numbers[index]), (left + right) / 2, (top + bottom) / 2);
  }
}

/** @type {(pen: CanvasRenderingContext2D, atlas: Atlas, camera: Camera, layer: string, explorer: number) => void} */
export function drawGround(pen, atlas, camera, layer, explorer) {
  const ratio = pen.canvas.width / camera.width,
    size = Math.max(Math.round(camera.scale * ratio), 1);
  const cells = cellsInView(camera, ratio),
    land = cells.filter((cell) => atlas.isLand(cell.index));
  const isSea = (/** @type {Cell} */ cell, /** @type {number[]} */ step) =>
    atlas.terrain[beside(cell, step)] === KEY.ocean;
  const radii = new Map(
    land
      .filter((cell) => SIDES.some((step) => isSea(cell, step)))
      .map((cell) => [
        cell,
        CORNERS.map(([dx, dy]) => (isSea(cell, [dx, 0]) && isSea(cell, [0, dy]) ? size * 0.42 : 0)),
      ]),
  );
  const [first, last] = [cells[0], cells[cells.length - 1]];
  pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
  fill(
    pen,
    { ...first, right: last.right, bottom: last.bottom },
    atlas.world.ground ? KEY.terrain[KEY.ocean][1] : "#3a4150",
  );
  for (const [cell, corners] of radii) fill(pen, cell, "#3a6a92", size * 0.3, corners);
  for (const [cell, corners] of radii) fill(pen, cell, "#d6cca0", size * 0.07, corners);
  for (const cell of land)
    fill(pen, cell, KEY.terrain[atlas.terrain[cell.index]]?.[1] ?? "#783c8c", 0, radii.get(cell));

  const isNumbered = layer === "continents" || layer === "sites";
  pen.globalAlpha = isNumbered ? 0.8 : 0.4;
  for (const cell of atlas.world.ground ? land : cells) {
    const tint = tintOf(atlas, layer, cell.index);
    if (tint) fill(pen, cell, tint, 0, radii.get(cell));
  }
  pen.globalAlpha = 1;

  if (isNumbered) {
    const once = camera.scale < SMALLEST_NUMBER;
    if (layer === "continents" || !once)
      drawNumbers(
        pen,
        layer === "sites" ? atlas.sites : atlas.continent,
        land,
        ratio,
        once,
        atlas.world.cities,
      );
  } else if (atlas.world.ground) {
    const isWet = (/** @type {number} */ index) =>
      ["River", "Ocean"].includes(atlas.terrainName(index));
    spokes(
      pen,
      land.filter((cell) => isWet(cell.index)),
      "#488ac8",
      size / 6,
      (cell) => SIDES.filter((step) => isWet(beside(cell, step))),
    );
    if (camera.scale >= SMALLEST_SIGN) {
      for (const { index, left, top } of land.filter(
        (cell) => atlas.terrainName(cell.index) in SIGNS,
      ))
        pen.drawImage(stamp(atlas.terrainName(index), size), left, top);
      drawWorks(pen, atlas, cells, size);
    }
  }
  for (const cell of layer === "explored" ? cells : []) {
    if (!((atlas.explored[cell.index] >> explorer) & 1)) fill(pen, cell, "#0e1016e0");
  }
}
