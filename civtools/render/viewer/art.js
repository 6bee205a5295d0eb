/** Our own signs for terrain and works, as paths on a tile of 96 x 96. */

/** @typedef {{path: string, fill?: string, stroke?: string, width?: number}} Shape */

/** @type {(spots: number[][], draw: (x: number, y: number) => string) => string} */
const at = (spots, draw) => spots.map(([x, y]) => draw(x, y)).join("");
/** @type {(radius: number) => (x: number, y: number) => string} */
const disc = (radius) => (x, y) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
const specks = at(
  [
    [24, 28],
    [66, 42],
    [38, 72],
  ],
  (x, y) => `M${x - 8} ${y}h16`,
);

export const INK = "#141820";

/** @type {Record<string, Shape[]>} */
export const SIGNS = {
  Forest: [
    {
      path: at(
        [
          [30, 14],
          [66, 24],
          [42, 46],
        ],
        (x, y) => `M${x} ${y}l-16 38h32z`,
      ),
      fill: "#265434",
    },
  ],
  Jungle: [
    {
      path: at(
        [
          [28, 32],
          [66, 38],
          [44, 68],
        ],
        disc(16),
      ),
      fill: "#1e583e",
    },
  ],
  Swamp: [
    {
      path: at(
        [
          [30, 42],
          [64, 74],
        ],
        (x, y) => `M${x - 18} ${y}h36M${x} ${y}v-18M${x - 5} ${y}l-5-16M${x + 5} ${y}l5-16`,
      ),
      stroke: "#345654",
      width: 4,
    },
  ],
  Hills: [{ path: "M12 46q24-36 48 0M36 74q24-36 48 0", stroke: "#625e3a", width: 7 }],
  Mountains: [
    { path: "M48 12L8 82h80z", fill: "#625852" },
    { path: "M48 12l8 70h32z", fill: "#48403e" },
    { path: "M48 12L35 35l13-4l13 4z", fill: "#f0f0f0" },
  ],
  Plains: [
    {
      path: at(
        [
          [28, 40],
          [64, 70],
        ],
        (x, y) => `M${x} ${y}v-12M${x + 8} ${y}v-9`,
      ),
      stroke: "#93964f",
      width: 4,
    },
  ],
  Desert: [{ path: specks, stroke: "#bea468", width: 4 }],
  Tundra: [{ path: specks, stroke: "#d6dcd6", width: 4 }],
  irrigation: [{ path: "M8 62h32M8 74h32M8 86h32", stroke: "#1e60aa", width: 5 }],
  mine: [{ path: "M10 62l24 24M34 62L10 86", stroke: INK, width: 6 }],
  fortress: [{ path: "M10 10h76v76H10z", stroke: "#463c37", width: 7 }],
  pollution: [
    {
      path: at(
        [
          [36, 44],
          [58, 38],
          [52, 58],
        ],
        disc(17),
      ),
      fill: "#461e50",
    },
  ],
  resource: [{ path: "M74 8l14 14l-14 14l-14-14z", fill: "#ffaa3c", stroke: INK, width: 3 }],
  fish: [{ path: "M26 48q16-18 32 0l16-11v22l-16-11q-16 18-32 0", fill: "#6896ba" }],
  hut: [{ path: "M48 26l24 24h-6v22H30V50h-6z", fill: "#c88c50", stroke: INK, width: 4 }],
};

/** What became of a city. Each has a sign of its own, and a word in the legend. @type {Record<string, string>} */
export const FATES = { founded: "+", "changed hands": "⇄", grown: "▲", shrunk: "▼", lost: "✕" };

/** @type {Map<string, HTMLCanvasElement>} */
const stamps = new Map();

/** Draw a sign at a size in device pixels, once. @type {(name: string, size: number) => HTMLCanvasElement} */
export function stamp(name, size) {
  const known = stamps.get(name);
  if (known?.width === size) return known;
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(size / 96, size / 96);
  pen.lineCap = pen.lineJoin = "round";
  for (const { path, fill, stroke, width } of SIGNS[name]) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    if (fill) pen.fill(new Path2D(path));
    if (stroke) pen.stroke(new Path2D(path));
  }
  stamps.set(name, canvas);
  return canvas;
}
