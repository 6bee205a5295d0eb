/** Exports files to share, and reads a picture for a new world. */

import { Atlas } from "viewer/atlas.js";
import { Camera, COLUMNS, ROWS } from "viewer/camera.js";
import { fromBase64, inputById, make, contextOf } from "viewer/dom.js";
import { drawGround } from "viewer/ground.js";
import { Pieces } from "viewer/pieces.js";
import { fileNameOf } from "page/drafts.js";
import { downloadLink, notify } from "page/notices.js";
/** @import {ExportKind} from "./protocol.js" */
/** @import {Session} from "./session.js" */
/** @import {WorldMap} from "viewer/map.js" */
/** @import {World} from "viewer/types.js" */

/** In pixels per tile. */
const PICTURE_SCALE = 22;
/** The color that replaces transparent pixels, so that they become ocean. */
const SEA = "rgb(0 64 192)";

/** @param {string} dataUrl */
function base64Of(dataUrl) {
  return dataUrl.slice(dataUrl.indexOf(",") + 1);
}

/** Return a PNG of a whole world, in base64. @param {World} world */
function pictureOf(world) {
  const [width, height] = [COLUMNS * PICTURE_SCALE, ROWS * PICTURE_SCALE];
  const canvas = make("canvas", { width, height });
  const camera = Object.assign(new Camera(), { width, height, scale: PICTURE_SCALE });
  const atlas = new Atlas(world);
  drawGround(contextOf(canvas), atlas, camera, "owners");
  const pieces = new Pieces(contextOf(canvas), camera, atlas);
  pieces.drawUnits();
  pieces.drawCities();
  return base64Of(canvas.toDataURL());
}

/**
 * Export a file, and start its download. A picture of the view needs no request.
 * @param {ExportKind | "view"} kind
 * @param {Session} session
 * @param {WorldMap} map
 */
export async function exportFile(kind, session, map) {
  if (!session.draft || !map.world) return;
  let file = { name: `${fileNameOf(session.draft)?.split(".")[0]}.png`, data: "" };
  if (kind === "view") {
    file.data = base64Of(map.picture());
  } else {
    const isScenario = kind === "scenario";
    const picture = isScenario ? pictureOf(map.world) : "";
    file = await session.exportFile(kind, picture, isScenario ? inputById("briefing").value : "");
  }
  // A phone blocks a download that does not come straight from a tap, so the link stays.
  const link = downloadLink(`Download ${file.name}`, file.name, fromBase64(file.data));
  notify("export", `${file.name} is ready.`, { links: [link] });
  link.click();
}

/**
 * Scale a picture without blending its colors. Return its original size, and the RGB in base64.
 * @param {File} file
 * @param {[number, number]} grid
 */
export async function pointsOf(file, [width, height]) {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} cannot be read as a picture.`);
  });
  const ctx = contextOf(make("canvas", { width, height }));
  ctx.imageSmoothingEnabled = false;
  ctx.fillStyle = SEA;
  ctx.fillRect(0, 0, width, height);
  ctx.drawImage(image, 0, 0, width, height);
  const rgb = ctx.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 !== 3);
  /** @type {[number, number]} */
  const size = [image.width, image.height];
  return { size, points: btoa(Array.from(rgb, (byte) => String.fromCharCode(byte)).join("")) };
}
