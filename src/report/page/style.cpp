#include "report/page/page.hpp"

namespace hypersafe::report {

// Graphviz writes its colours as attributes, which these rules override. `--names` is the width of a stave's first
// column, which the script measures, and `--width` and `--height` are those of a graph. The children of a stack lie on
// top of each other, so that it has the same size at every step.
const char* const kPageStyle = R"css(
:root { --ink: #111; --paper: #fff; --quiet: #555; --shade: #f4f4f4; --rule: #999; --blue: #0b57d0; --red: #b3261e; --green: #14632f;
        --stripe: #ffe2a3; --between-stripes: #fff6df; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --ink: #ececec; --paper: #17181a; --quiet: #b3b3b3; --shade: #26282b; --rule: #666; --blue: #8ab4f8;
          --red: #ff8a80; --green: #7fd99a; --stripe: #5c4300; --between-stripes: #3a2d08; }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body { font: 18px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 76em; margin: 0 auto;
       padding: 0 1em 2em; overflow-wrap: anywhere; }
a { color: var(--blue); }
h1 { font-size: 1.5em; margin: .7em 0 .1em; }
h2 { font-size: 1.1em; margin: 1em 0 .3em; }
.traces > h2, .traces > p { max-width: 34em; }
p { margin: .35em 0; }
nav ul { list-style: none; padding: 0; margin: .5em 0; line-height: 1.8; }
section { --decisive: var(--red); }
section.example { --decisive: var(--green); }
section + section, nav + section { border-top: 3px solid var(--ink); margin-top: 2em; }
code, pre, td, .timeline th { font-family: ui-monospace, "DejaVu Sans Mono", monospace; }
pre { white-space: pre-wrap; background: var(--shade); padding: .6em .8em; margin: .5em 0; line-height: 1.9; font-size: .9em; }
pre.table { white-space: pre; overflow-x: auto; line-height: 1.35; }
.quiet { color: var(--quiet); font-size: .85em; }
.verdict { color: #fff; padding: .05em .45em; border-radius: .2em; white-space: nowrap; }
.verdict.holds { background: #14632f; }
.verdict.violated { background: #b3261e; }
.verdict.unknown, .verdict.vacuous { background: #6b5400; }
.flows { overflow-x: auto; }
.flows th, .flows td { padding: .2em .5em; text-align: left; white-space: nowrap; }
.flows a .verdict { text-decoration: underline; }
.path { margin: .3em 0; }
mark { background: none; color: inherit; }
mark.premise { border-bottom: 3px dotted var(--blue); }
mark.decisive { border: 2px solid var(--decisive); border-radius: .2em; padding: .1em; font-weight: bold; }
.controls { position: sticky; top: 0; z-index: 3; background: var(--paper); display: flex; flex-wrap: wrap; gap: .6em;
            align-items: center; padding: .4em 0; }
.controls button { font: inherit; padding: .15em .8em; }
.controls input[type=range] { flex: 1; min-width: 8em; }
.controls output { font-weight: bold; min-width: 12em; }
.stave { overflow-x: auto; margin-bottom: .8em; }
table { border-spacing: 0; }
.timeline { font-size: .9em; }
.timeline td, .timeline th { padding: .1em .55em; text-align: center; white-space: nowrap; overflow-wrap: normal; }
.timeline th[scope=row] { text-align: left; vertical-align: top; font-weight: normal; position: sticky; left: 0; z-index: 2;
                          background: var(--paper); }
.timeline th.trace { left: var(--names, 0); }
.timeline th.name { font-weight: bold; }
.timeline th.name span, .timeline .truth th span { display: block; width: max-content; max-width: min(24em, 30vw); white-space: normal;
                                                   overflow-wrap: anywhere; }
.timeline th.name i { font-weight: normal; font-style: normal; }
.timeline tbody tr:first-child > * { border-top: 1px solid var(--rule); }
.timeline [data-step] { cursor: pointer; }
.timeline td { color: var(--quiet); }
.timeline .notes td { font: .8em/1.2 system-ui, sans-serif; color: var(--ink); white-space: normal; vertical-align: bottom; max-width: 7em; }
.timeline .truth td, .timeline .truth th { color: var(--ink); background: var(--shade); line-height: 1.7; }
.changed { font-weight: bold; color: var(--ink) !important; box-shadow: inset 2px 0 var(--ink); }
.silent { font-style: italic; background: var(--shade); }
.waits::before { content: "\22EF\A0"; }
.timeline u, .key u { text-decoration: none; font-weight: bold; font-style: normal; color: var(--paper); background: var(--ink); }
.differs { background: repeating-linear-gradient(135deg, var(--stripe) 0 5px, var(--between-stripes) 5px 10px); }
.in-loop { border-top: 4px double var(--ink); }
.timeline td.decisive { outline: 3px solid var(--decisive); outline-offset: -3px; font-weight: bold; }
.key span, .key u { padding: 0 .4em; }
.minor, .unprinted { display: none; }
.traces:has(input:checked) .minor { display: table-row-group; }
.why td, .why th { text-align: left; vertical-align: top; padding: .1em .8em .1em 0; font-size: .85em; }
.why th, .why .place { white-space: nowrap; color: var(--quiet); }
.why .owner { overflow-wrap: normal; }
.panels { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: flex-start; }
.traces { flex: 2 1 auto; max-width: 100%; }
.left-out { flex-basis: 100%; }
figure { margin: 0; flex: 1 1 auto; max-width: 100%; }
figure > p { max-width: 30em; }
.picture { overflow: auto; padding: .8em 0 0 .6em; }
.picture svg { overflow: visible; max-width: 100%; height: auto; }
.picture > p, .no-picture { display: none; }
figure:has([data-from]):not(:has(.shown)) .no-picture { display: block; }
svg text { font-family: sans-serif; }
svg text, svg [fill=black] { fill: var(--ink); }
svg [fill=white] { fill: none; }
svg [stroke=black] { stroke: var(--ink); }
svg [stroke^="#"] { stroke: var(--decisive); }
svg [fill^="#"] { fill: var(--decisive); }
.badge rect { fill: var(--blue); }
.badge text { fill: var(--paper); font: bold 13px sans-serif; text-anchor: middle; }
@media screen {
  .picture svg { min-width: calc(var(--width) * .65); }
  .stepped .stack { display: grid; grid-template-columns: minmax(0, auto); align-items: start; }
  .stepped .stack > * { grid-area: 1 / 1; }
  .stepped .stave:not(.current), .stepped .why:not(.current), .picture[data-from]:not(.shown) { visibility: hidden; }
  .stack:has(> .why) { contain: inline-size; }
  .stepped .picture { max-height: 85vh; }
  .stepped .picture svg { max-height: max(85vh - 1.5em, var(--height) * .65); }
  .timeline [data-step] { border-left: 3px solid transparent; border-right: 3px solid transparent; }
  .timeline .current { border-left-color: var(--blue); border-right-color: var(--blue); }
  .timeline th.current { background: var(--blue); color: var(--paper); }
}
@media screen and (max-width: 60em) {
  body { font-size: 16px; }
}
@media screen and (max-width: 40em) {
  body { padding: 0 .6em 2em; }
  .controls { position: static; }
  .timeline td.current { white-space: normal; overflow-wrap: anywhere; min-width: min(var(--characters, 0) * 1ch + 1.6em, 42vw); }
  .why tr { display: flex; flex-wrap: wrap; margin-bottom: .4em; }
  .why .place { white-space: normal; }
  .why td:last-child { flex-basis: 100%; }
}
@media print {
  body { font-size: 10pt; }
  .panels { display: block; }
  .controls, .advice, .badge, .wide svg, .picture[data-from]:not(.shown) { display: none; }
  .wide > p, .traces:not(:has(input:checked)) .unprinted { display: block; }
  .stave, .why { break-inside: avoid; }
  .stave, .picture, pre.table { overflow: visible; }
  pre.table { white-space: pre-wrap; }
  .timeline { font-size: 7pt; max-width: 100%; }
  .timeline td, .timeline .notes td { white-space: normal; overflow-wrap: anywhere; }
  .timeline th[scope=row] { position: static; }
}
)css";

}  // namespace hypersafe::report
