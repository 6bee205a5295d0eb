/** The timeline: the map played through its frames. */

import { placeOf } from "viewer/atlas.js";
import { clamp } from "viewer/camera.js";
import { all, byId, dataOf, inputById, make } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {Moment, World} from "../viewer/types.js" */

/** @typedef {Moment & {x: number, events: string[]}} Frame `x` is its place in the charts. */

// A long game plays faster, so that each takes about as long to watch.
const WHOLE_GAME_MS = 15000;
const SHORTEST_FRAME_MS = 100;
const LONGEST_FRAME_MS = 1200;

/** @type {{world: World, frames: Frame[]}} */
const { world, frames } = dataOf("story");
const map = new WorldMap();
const slider = inputById("moment");
const playButton = byId("play");
/** The timer that runs while the timeline plays. @type {number | null} */
let timer = null;

/** @param {Frame} frame */
function eventsItem({ date, events }) {
  const lines = events.map((text) => make("span", {}, text));
  return make("div", { className: "item" }, make("b", {}, date), ...lines);
}

/** Show the frame that the slider stands on, with all events up to it, the latest first. */
function showFrame() {
  const index = slider.valueAsNumber;
  const frame = frames[index];
  map.show({ ...world, ...frame });
  byId("date").textContent = frame.date;
  slider.ariaValueText = frame.date;
  const eventful = frames.slice(0, index + 1).filter((past) => past.events.length);
  byId("list").replaceChildren(...eventful.reverse().map(eventsItem));
  for (const cursor of all(".cursor")) cursor.setAttribute("transform", `translate(${frame.x})`);
}

function play() {
  if (slider.value === slider.max) slider.value = "0";
  playButton.textContent = "Pause";
  showFrame();
  const frameMs = clamp(WHOLE_GAME_MS / frames.length, SHORTEST_FRAME_MS, LONGEST_FRAME_MS);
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
