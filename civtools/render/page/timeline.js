/** The timeline: the map played through its frames. */

import { all, byId, dataOf, inputById, make } from "viewer/dom.js";
import { WorldMap } from "viewer/map.js";
/** @import {World} from "../viewer/types.js" */

/** @type {{world: World, frames: (Partial<World> & {date: string, x: number, events: string[]})[]}} */
const { world, frames } = dataOf("story");
const map = new WorldMap(),
  slider = inputById("moment"),
  play = byId("play");
const pace = Math.min(Math.max(15000 / frames.length, 100), 1200);
let timer = 0;

function draw() {
  const frame = frames[slider.valueAsNumber];
  map.show({ ...world, ...frame });
  byId("date").textContent = slider.ariaValueText = frame.date;
  const past = frames
    .slice(0, slider.valueAsNumber + 1)
    .filter((each) => each.events.length)
    .reverse();
  byId("list").replaceChildren(
    ...past.map(({ date, events }) =>
      make(
        "div",
        { className: "item" },
        make("b", {}, date),
        ...events.map((text) => make("span", {}, text)),
      ),
    ),
  );
  for (const cursor of all(".cursor")) cursor.setAttribute("transform", `translate(${frame.x})`);
}

function stop() {
  clearInterval(timer);
  timer = 0;
  play.textContent = "Play";
}

play.onclick = () => {
  if (timer) return stop();
  if (slider.value === slider.max) slider.value = "0";
  play.textContent = "Pause";
  draw();
  timer = setInterval(() => {
    slider.stepUp();
    draw();
    if (slider.value === slider.max) stop();
  }, pace);
};
slider.oninput = () => {
  stop();
  draw();
};
draw();
map.start(
  world.cities.map(({ x, y }) => [x, y]),
  true,
);
