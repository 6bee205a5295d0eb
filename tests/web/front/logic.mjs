/** The front end's logic that needs no page. `test_front.py` runs it. */

import { deepEqual, equal, notEqual, throws } from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";

register("./imports.mjs", import.meta.url);
const { between, line, rectangle, widened } = await import("page/areas.js");
const drafts = await import("page/drafts.js");
const { Span, Stroke } = await import("page/strokes.js");
const { selectionAfterClick, subjectOf, tabOf } = await import("page/addresses.js");
const { Camera, cellsInView } = await import("viewer/camera.js");

const tiles = (text) => text.split(" ").map((tile) => tile.split(",").map(Number));

test("a line goes east, even across the date line, and has no gaps", () => {
  deepEqual(line([78, 5], [1, 8]), tiles("78,5 79,6 0,7 1,8"));
  equal(line([1, 5], [78, 5]).length, 78);
  deepEqual(line([3, 3], [3, 3]), tiles("3,3"));
});

test("a drag to any edge of any view covers the columns between its ends on the screen", () => {
  for (const width of [360, 800, 1201]) {
    for (let x = 0; x < 80; x += 0.25) {
      for (const scale of [0, 12, 30]) {
        const camera = Object.assign(new Camera(), { width, height: 500 });
        camera.aim(x, 25, scale);
        const drawn = [...new Set(cellsInView(camera, 1).map((cell) => cell.x))];
        const start = drawn[6];
        for (const left of [-50, 0, width / 2, width - 1, width + 50]) {
          const end = camera.nearestTile(left, 250)[0];
          const [west, east] = camera.westFirst(tiles(`${start},5 ${end},5`));
          equal(between(west, east).length, Math.abs(drawn.indexOf(end) - 6) + 1);
          if (left > width / 2) equal(drawn.indexOf(end) >= drawn.length - 2, true);
        }
      }
    }
  }
});

test("a rectangle crosses the date line, and ends at the poles", () => {
  deepEqual(between([79, 2], [0, 1]), tiles("79,1 0,1 79,2 0,2"));
  deepEqual(rectangle([5, 49], 2, 3), tiles("5,49 6,49"));
  equal(widened(tiles("0,0 1,0"), 1).length, 8);
});

test("a stroke has each tile that it was seen at, and a cancelled one has none", () => {
  const finished = [];
  const stroke = new Stroke(Function(), (marked) => finished.push(widened(marked, 0)));
  stroke.grab([1, 1]);
  stroke.drag([4, 1]);
  stroke.release();
  stroke.grab([9, 9]);
  stroke.cancel();
  stroke.release();
  deepEqual(finished, [tiles("1,1 4,1")]);
});

test("a span takes a drag, or two clicks", () => {
  const finished = [];
  const span = new Span(Function(), (ends) => finished.push(ends));
  span.grab([1, 1]);
  span.drag([4, 2]);
  span.release();
  for (const tile of tiles("7,7 9,8")) {
    span.grab(tile);
    span.pick(tile);
  }
  deepEqual(finished, [tiles("1,1 4,2"), tiles("7,7 9,8")]);
});

test("Shift selects all rows from the last click on, in either direction", () => {
  const keys = [..."abcde"];
  deepEqual(selectionAfterClick(["a"], keys, { key: "c", isOn: true }), [..."ac"]);
  deepEqual(selectionAfterClick([], keys, { key: "b", isOn: true, anchor: "d" }), [..."bcd"]);
  deepEqual(selectionAfterClick(keys, keys, { key: "d", isOn: false, anchor: "b" }), [..."ae"]);
  deepEqual(selectionAfterClick([], keys, { key: "d", isOn: true, anchor: "gone" }), ["d"]);
});

test("a panel's own controls do not change its subject", () => {
  equal(subjectOf({ name: "table" }), subjectOf({ name: "table", kind: "cities", sort: "Size" }));
  notEqual(subjectOf({ name: "city", slot: 1 }), subjectOf({ name: "city", slot: 2 }));
  equal(tabOf({ name: "replay", city: 1 }), "capitals");
});

test("a draft is dirty until its steps are kept, and a new game always is", () => {
  const draft = { steps: [["recount"]], done: 1, kept: [] };
  const others = [{}, { done: 0 }, { kept: draft.steps }, { done: 0, kept: null }];
  const states = others.map((other) => drafts.isDirty({ ...draft, ...other }));
  deepEqual(states, [true, false, false, true]);
});

test("a draft of a later release is refused, and an earlier one is migrated", () => {
  const old = { steps: [["recount"]], saved: [], pair: ["", null] };
  deepEqual(drafts.migrated(old), { ...old, kept: [], version: drafts.DRAFT_VERSION });
  throws(() => drafts.migrated({ ...old, version: drafts.DRAFT_VERSION + 1 }), /later version/);
  throws(() => drafts.migrated(null), /not a civtools draft/);
});

test("the camera finds each tile where it draws it, and frames across the date line", () => {
  const camera = Object.assign(new Camera(), { width: 800, height: 500 });
  camera.frame(tiles("78,10 2,14"), 40);
  equal(camera.x, 0.5);
  for (const tile of tiles("78,10 0,12 2,14")) {
    deepEqual(camera.tileAt(...camera.middleOf(tile)), tile);
    equal(camera.shows(tile), true);
  }
});
