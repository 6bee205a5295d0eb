/** Playing the steps of a slider, one after another. */

import { clamp } from "viewer/camera.js";
import { all } from "viewer/dom.js";
import { button } from "page/controls.js";
/** @import {Controls} from "./controls.js" */
/** @import {SliderBlock} from "./protocol.js" */

// A long story plays faster, so that each takes about as long to watch.
const WHOLE_STORY_MS = 20_000;
const SHORTEST_STEP_MS = 100;
const LONGEST_STEP_MS = 1500;
/** Stands for the run that is under way. @type {object | null} */
let playing = null;

export function stopPlaying() {
  playing = null;
  for (const each of all('[data-key="play"]')) each.textContent = "Play";
}

/**
 * @param {SliderBlock} block
 * @param {Controls} controls
 */
async function play({ param, value, options }, controls) {
  const run = (playing = {});
  const pause = clamp(WHOLE_STORY_MS / options.length, SHORTEST_STEP_MS, LONGEST_STEP_MS);
  const first = (value + 1) % options.length;
  try {
    for (let step = first; step < options.length && playing === run; step++) {
      // Another panel may have taken this one's place while the request waited for its turn.
      await controls.change((address) => (playing ? { ...address, [param]: step } : address));
      if (step + 1 < options.length) await new Promise((resolve) => setTimeout(resolve, pause));
    }
  } finally {
    if (playing === run) stopPlaying();
  }
}

/**
 * @param {SliderBlock} block
 * @param {Controls} controls
 */
export function playButton(block, controls) {
  const toggle = async () => (playing ? stopPlaying() : play(block, controls));
  return button({ text: playing ? "Pause" : "Play", key: "play" }, toggle, "primary");
}
