/** The timeline page, which plays its frames on the map. */

import { placeOf } from "viewer/atlas.js";
import { clamp } from "viewer/camera.js";
import { all, byId, dataOf, inputById } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {Moment, World} from "../viewer/types.js" */

/** @typedef {Moment & {x: number}} Frame `x` is its position in the charts. */

// A longer game plays faster, so that every timeline lasts about the same time.
const WHOLE_GAME_MS = 15000;
const MIN_FRAME_MS = 100;
const MAX_FRAME_MS = 1200;

/** @type {{world: World, frames: Frame[]}} */
const { world, frames } = dataOf("frames");
const map = new WorldMap();
const slider = inputById("moment");
const playButton = byId("play");
/** The timer that runs while the timeline plays. @type {number | null} */
let timer = null;

/** Show the frame that the slider selects, and the events up to it. */
function showFrame() {
  const index = slider.valueAsNumber;
  const frame = frames[index];
  map.show({ ...world, ...frame });
  byId("date").textContent = frame.date;
  slider.ariaValueText = frame.date;
  for (const events of all("[data-frame]")) events.hidden = Number(events.dataset.frame) > index;
  for (const cursor of all(".cursor")) cursor.setAttribute("transform", `translate(${frame.x})`);
}

function play() {
  if (slider.value === slider.max) slider.value = "0";
  playButton.textContent = "Pause";
  showFrame();
  const frameMs = clamp(WHOLE_GAME_MS / frames.length, MIN_FRAME_MS, MAX_FRAME_MS);
  timer = setInterval(showNextFrame, frameMs);
}

function showNextFrame() {
  slider.stepUp();
  showFrame();
  if (slider.value === slider.max) pause();
}

function pause() {
  if (timer !== null) clearInterval(timer);
  timer = null;
  playButton.textContent = "Play";
}

playButton.onclick = () => {
  if (timer === null) play();
  else pause();
};
slider.oninput = () => {
  pause();
  showFrame();
};
showFrame();
map.start(world.cities.map(placeOf), true);
