#include "report/page/page.hpp"

namespace hypersafe::report {

const char* const kPageStyle = R"css(
* { box-sizing: border-box; print-color-adjust: exact; }
body { font: 18px/1.45 system-ui, sans-serif; color: #111; background: #fff; max-width: 76em; margin: 0 auto; padding: 0 1em 2em; }
h1 { font-size: 1.5em; margin: .7em 0 .1em; }
h2 { font-size: 1.1em; margin: 1em 0 .3em; }
.traces > h2, .traces > p { max-width: 34em; }
p { margin: .35em 0; }
section + section { border-top: 3px solid #111; margin-top: 2em; }
code, pre, td, .timeline th { font-family: ui-monospace, "DejaVu Sans Mono", monospace; }
code { overflow-wrap: anywhere; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: .6em .8em; margin: .5em 0; line-height: 1.9;
      max-height: 16em; overflow-y: auto; font-size: .9em; }
.quiet { color: #555; font-size: .85em; }
.verdict { color: #fff; padding: .05em .45em; border-radius: .2em; }
.verdict.holds { background: #14632f; }
.verdict.violated { background: #b3261e; }
.verdict.unknown { background: #6b5400; }
mark { background: none; color: inherit; }
mark.premise { border-bottom: 3px dotted #0b57d0; }
mark.decisive { border: 2px solid #b3261e; border-radius: .2em; padding: .1em; font-weight: bold; }
.controls { position: sticky; top: 0; z-index: 3; background: #fff; display: flex; flex-wrap: wrap; gap: .6em; align-items: center; padding: .4em 0; }
.controls button { font: inherit; padding: .15em .8em; }
.controls input[type=range] { flex: 1; min-width: 8em; }
.controls output { font-weight: bold; min-width: 9em; }
.stave { overflow-x: auto; margin-bottom: .8em; }
table { border-collapse: collapse; }
.timeline { font-size: .9em; }
.timeline td, .timeline th { padding: .1em .55em; text-align: center; white-space: nowrap; }
.timeline th[scope=row] { text-align: left; vertical-align: top; font-weight: normal; }
.timeline th.name { font-weight: bold; white-space: normal; overflow-wrap: anywhere; min-width: 7em; max-width: 20em; }
.timeline tbody { border-top: 1px solid #999; }
.timeline [data-step] { cursor: pointer; }
.timeline td { color: #555; }
.timeline .notes td { font: .8em/1.2 system-ui, sans-serif; color: #111; white-space: normal; vertical-align: bottom; max-width: 7em; }
.timeline .truth { background: #f4f4f4; }
.timeline .truth td { color: #111; }
.changed { font-weight: bold; color: #000 !important; box-shadow: inset 2px 0 #000; }
.silent { opacity: 0.45; font-style: italic; }
.differs { background: repeating-linear-gradient(135deg, #ffe2a3 0 5px, #fff6df 5px 10px); }
.in-loop { border-top: 4px double #111; }
.timeline .decisive { outline: 3px solid #b3261e; outline-offset: -3px; font-weight: bold; }
.key span { padding: 0 .4em; }
.minor { display: none; }
.shows-all .minor { display: table-row-group; }
.why td, .why th { text-align: left; vertical-align: top; padding: .1em .8em .1em 0; font-size: .85em; }
.why td:nth-child(3) { white-space: nowrap; color: #555; }
.panels { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: flex-start; }
.traces { flex: 2 1 auto; max-width: 100%; }
figure { margin: 0; flex: 1 1 auto; max-width: 100%; break-inside: avoid; }
figure div { overflow: auto; }
figure svg { max-width: 100%; height: auto; overflow: visible; margin-top: .6em; padding-left: .6em; }
figure .large { max-height: 80vh; }
figure .large svg { max-width: none; }
.badge rect { fill: #0b57d0; }
.badge text { fill: #fff; font: bold 13px sans-serif; text-anchor: middle; }
@media screen {
  .stepped .stave:not(.current), .stepped .why:not(.current) { display: none; }
  .timeline .current { border-left: 3px solid #0b57d0; border-right: 3px solid #0b57d0; }
  .timeline th.current { background: #0b57d0; color: #fff; }
}
@media print {
  body { font-size: 10pt; }
  .panels { display: block; }
  pre, figure .large { max-height: none; }
  figure .large svg { max-width: 100%; max-height: 22cm; }
  .controls, .badge { display: none; }
  .stave, .why { break-inside: avoid; overflow: visible; }
  .timeline { font-size: 7pt; }
}
)css";

const char* const kPageScript = R"js(
"use strict";
function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function placeBadges(section, step) {
  for (const badge of section.querySelectorAll(".badge")) badge.remove();
  const used = new Map();
  for (const path of section.querySelectorAll("[data-path]")) {
    const node = document.getElementById(path.dataset.prefix + path.dataset.path.split(" ")[step]);
    if (!node) continue;
    const offset = used.get(node) || 0;
    const width = 12 + 9 * path.textContent.length;
    const box = node.firstElementChild.nextElementSibling.getBBox();
    const badge = svgElement("g", {class: "badge", transform: `translate(${box.x - 6 + offset} ${box.y - 13})`});
    badge.append(svgElement("rect", {width, height: 18, rx: 9}), svgElement("text", {x: width / 2, y: 14}));
    badge.lastChild.textContent = path.textContent;
    node.append(badge);
    used.set(node, offset + width + 2);
    const frame = node.closest("div");
    const [inner, outer] = [node.getBoundingClientRect(), frame.getBoundingClientRect()];
    frame.scrollBy(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  }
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
    section.querySelector("th.current").closest(".stave").classList.add("current");
    const label = heads[index].textContent === "." ? "A silent step" : `Step ${heads[index].textContent}`;
    section.querySelector("output").textContent = `${label} (last: ${heads.at(-1).textContent})`;
    slider.value = index;
    placeBadges(section, step);
  }
  slider.max = steps.length - 1;
  slider.addEventListener("input", () => show(Number(slider.value)));
  section.addEventListener("click", event => {
    const [cell, button] = [event.target.closest(".timeline [data-step], [data-go]"), event.target.closest("[data-move]")];
    if (cell) show(steps.indexOf(Number(cell.dataset.step ?? cell.dataset.go)));
    if (button) show(index + Number(button.dataset.move));
  });
  section.querySelector("input[type=checkbox]")?.addEventListener("change", () => section.classList.toggle("shows-all"));
  section.classList.add("stepped");
  show(Math.max(steps.indexOf(Number(section.dataset.start)), 0));
  return {section, ArrowLeft: () => show(index - 1), ArrowRight: () => show(index + 1), Home: () => show(0), End: () => show(steps.length - 1)};
}

const steppers = [...document.querySelectorAll("section[data-start]")].map(makeStepper);
document.addEventListener("keydown", event => {
  const inView = steppers.find(stepper => stepper.section.getBoundingClientRect().bottom > innerHeight / 3) || steppers.at(-1);
  if (event.altKey || event.ctrlKey || event.metaKey || typeof inView?.[event.key] !== "function") return;
  event.preventDefault();
  inView[event.key]();
});
)js";

}  // namespace hypersafe::report
