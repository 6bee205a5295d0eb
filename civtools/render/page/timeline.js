"use strict";
{
  /** @typedef {[x: number, y: number, color: string, name: string, size: number]} Town */
  /** @typedef { { date: string, x: number, events: string[], civs: string[][], towns: Town[] } } Frame */
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
  /** @type {Frame[]} */
  const moments = JSON.parse(part("frames").textContent ?? "");
  const slider = /** @type {HTMLInputElement} */ (part("moment"));
  const pace = Math.min(Math.max(15000 / moments.length, 100), 1200);
  let timer = 0;

  /** @type {(tag: string, attributes: object, ...children: (Node | string)[]) => Element} */
  const make = (tag, attributes, ...children) => {
    const isShape = ["circle", "text"].includes(tag);
    const element = document.createElementNS((isShape ? part("lapse") : slider).namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };

  const draw = () => {
    const { date, x, civs, towns } = moments[slider.valueAsNumber];
    /** @type {(town: Town, r: number) => Element} */
    const disc = ([column, row, fill], r) => make("circle", { cx: column + 0.5, cy: row + 0.5, r, fill });
    part("date").textContent = slider.ariaValueText = date;
    part("lands").replaceChildren(...towns.map(town => disc(town, 2.4)));
    part("towns").replaceChildren(
      ...towns.map(town => disc(town, 0.45 + Math.min(Math.max(town[4], 0), 20) / 50)),
      ...towns.map(([column, row, , name]) => make("text", { x: column + 0.5, y: row + 1.9 }, name)));
    part("civs").replaceChildren(...civs.map(([color, name]) => make("span", {}, make("b", { style: `color:${color}` }, "● "), name)));
    const past = moments.slice(0, slider.valueAsNumber + 1).filter(moment => moment.events.length).reverse();
    part("list").replaceChildren(...past.map(moment =>
      make("div", { class: "item" }, make("b", {}, moment.date), ...moment.events.map(text => make("span", {}, text)))));
    for (const cursor of document.querySelectorAll(".cursor")) cursor.setAttribute("transform", `translate(${x})`);
  };

  const stop = () => {
    clearInterval(timer);
    timer = 0;
    part("play").textContent = "Play";
  };

  part("play").addEventListener("click", () => {
    if (timer) return stop();
    if (slider.value === slider.max) slider.value = "0";
    part("play").textContent = "Pause";
    draw();
    timer = setInterval(() => {
      slider.stepUp();
      draw();
      if (slider.value === slider.max) stop();
    }, pace);
  });
  slider.addEventListener("input", () => {
    stop();
    draw();
  });
  draw();
}
