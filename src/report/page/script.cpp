#include "report/page/page.hpp"

namespace hypersafe::report {

const char* const kPageScript = R"js(
"use strict";
function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function placeBadges(picture, step) {
  const used = new Map();
  for (const path of picture.querySelectorAll("[data-path]")) {
    const node = document.getElementById(path.dataset.prefix + path.dataset.path.split(" ")[step - path.dataset.first]);
    if (!node) continue;
    const offset = used.get(node) || 0;
    const width = 12 + 9 * path.textContent.length;
    const box = node.firstElementChild.nextElementSibling.getBBox();
    const badge = svgElement("g", {class: "badge", transform: `translate(${box.x - 6 + offset} ${box.y - 13})`});
    badge.append(svgElement("rect", {width, height: 18, rx: 9}), svgElement("text", {x: width / 2, y: 14}));
    badge.lastChild.textContent = path.textContent;
    node.append(badge);
    used.set(node, offset + width + 2);
    const [inner, outer] = [node.getBoundingClientRect(), picture.getBoundingClientRect()];
    const toCentre = (start, end) => inner[start] < outer[start] + 16 || inner[end] > outer[end] - 16
      ? (inner[start] + inner[end] - outer[start] - outer[end]) / 2 : 0;
    picture.scrollBy(toCentre("left", "right"), toCentre("top", "bottom"));
  }
}

function showPictures(section, step) {
  for (const badge of section.querySelectorAll(".badge")) badge.remove();
  for (const picture of section.querySelectorAll(".picture")) {
    const isShown = !(step < picture.dataset.from || step > picture.dataset.to);
    picture.classList.toggle("shown", isShown);
    if (isShown) placeBadges(picture, step);
  }
}

// The names stay in place while the steps scroll, so a column is in view only to the right of them.
function bringIntoView(head) {
  const stave = head.closest(".stave");
  const longest = Math.max(...[...stave.querySelectorAll("td.current")].map(cell => cell.innerText.length));
  stave.style.setProperty("--characters", longest);
  stave.style.setProperty("--names", `${stave.querySelector("th.name")?.getBoundingClientRect().width ?? 0}px`);
  const [column, names, frame] = [head, head.parentNode.firstElementChild, stave].map(part => part.getBoundingClientRect());
  stave.scrollBy(Math.min(Math.ceil(Math.max(column.right - frame.right, 0)), Math.floor(column.left - names.right)), 0);
}

function makeStepper(section) {
  const heads = [...section.querySelectorAll("th[data-step]")];
  const steps = heads.map(cell => Number(cell.dataset.step));
  const slider = section.querySelector("input[type=range]");
  const loop = section.dataset.loop === undefined ? steps.length - 1 : steps.indexOf(Number(section.dataset.loop));
  let index = 0;
  function show(wanted) {
    index = wanted >= steps.length ? loop : Math.max(wanted, 0);
    const step = steps[index];
    for (const old of section.querySelectorAll(".current")) old.classList.remove("current");
    for (const part of section.querySelectorAll(`[data-step="${step}"]`)) part.classList.add("current");
    heads[index].closest(".stave").classList.add("current");
    const isSilent = heads[index].textContent === ".";
    section.querySelector(".unread").hidden = !isSilent;
    section.querySelector(".read").hidden = isSilent;
    section.querySelector(".read span").textContent = heads[index].textContent;
    slider.value = index;
    bringIntoView(heads[index]);
    showPictures(section, step);
  }
  slider.max = steps.length - 1;
  slider.addEventListener("input", () => show(Number(slider.value)));
  section.addEventListener("click", event => {
    const [cell, button] = [event.target.closest(".timeline [data-step], [data-go]"), event.target.closest("[data-move]")];
    if (cell) show(steps.indexOf(Number(cell.dataset.step ?? cell.dataset.go)));
    if (button) show(index + Number(button.dataset.move));
  });
  section.querySelector("input[type=checkbox]")?.addEventListener("change", () => show(index));
  for (const kind of ["resize", "pageshow"]) addEventListener(kind, () => show(index));
  section.classList.add("stepped");
  show(Math.max(steps.indexOf(Number(section.dataset.start)), 0));
  return {section, ArrowLeft: () => show(index - 1), ArrowRight: () => show(index + 1), Home: () => show(0), End: () => show(steps.length - 1)};
}

const steppers = [...document.querySelectorAll("section[data-start]")].map(makeStepper);
let chosen;
for (const kind of ["pointerdown", "focusin", "click"]) {
  addEventListener(kind, event => {
    const link = event.target.closest?.("nav a");
    chosen = link ? document.querySelector(link.hash) : event.target.closest?.("section") ?? chosen;
  });
}
for (const kind of ["hashchange", "load"]) addEventListener(kind, () => { chosen = document.querySelector(":target") ?? chosen; });

// The keys belong to the section that was touched or linked to last, as long as that is on the screen.
function stepperInView() {
  const place = chosen?.getBoundingClientRect();
  if (place && place.bottom > 0 && place.top < innerHeight) return steppers.find(stepper => stepper.section === chosen);
  return steppers.find(stepper => stepper.section.getBoundingClientRect().bottom > innerHeight / 3) ?? steppers.at(-1);
}

document.addEventListener("keydown", event => {
  const move = stepperInView()?.[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || typeof move !== "function") return;
  event.preventDefault();
  move();
});
)js";

}  // namespace hypersafe::report
