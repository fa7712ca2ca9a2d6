// The WebAssembly build under Node, beside the native program.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { loadCore } from "../../build/wasm/core.mjs";
import { endless, endlessSpec, entries, read, root, site } from "./support.js";

const core = await loadCore(readFileSync(join(site, "hypersafe.wasm")));
const scratch = mkdtempSync(join(tmpdir(), "hypersafe-"));
after(() => rmSync(scratch, { recursive: true }));

const corpus = process.env.HYPERSAFE_CORPUS;
const fileAt = (path) => ({ name: basename(path), text: readFileSync(path, "utf8") });
const check = (models, spec, more) =>
  core.ask("check", { models, spec, deadEnds: "compare", form: "json", specOnly: true, ...more });
const model = (text) => [{ name: "m.smv", text }];

function rowsOf(path) {
  const [head, ...lines] = readFileSync(path, "utf8").trimEnd().split("\n");
  return lines.map((line) => Object.fromEntries(line.split("\t").map((cell, i) => [head.split("\t")[i], cell])));
}

/** Engines may differ in the length of a counterexample that is not called a shortest one. */
function gistOf({ verdict, reason, value, traces, shortest }) {
  return { verdict, reason, value, shortest, steps: shortest ? Object.values(traces)[0].length : traces !== null };
}

function assertAsNative(models, spec, deadEnds = "compare") {
  const files = spec ? [...models, spec] : models;
  const folder = mkdtempSync(join(scratch, "case"));
  for (const { name, text } of files) writeFileSync(join(folder, name), text);
  const names = files.map(({ name }) => name);
  const options = ["--json", ...(deadEnds === "compare" ? [] : ["--deadlock", deadEnds])];
  const native = (...words) =>
    JSON.parse(spawnSync(join(root, "build/hypersafe"), words, { cwd: folder, maxBuffer: 1 << 28 }).stdout);
  const checked = native("check", ...names, ...options);
  // Without any property, the playground counts the model's states.
  const onlyCounts = checked.error?.message.startsWith("nothing to check");
  const { results, error } = onlyCounts ? native("states", names[0], "--json") : checked;
  const { answer, failure, marks } = check(models, spec, { deadEnds });
  if (onlyCounts && !error) {
    assert.deepEqual(answer?.verdicts, [], `${names}: ${failure?.text}`);
  } else if (error) {
    assert.match(failure?.kind, /input|fault/, `${names}`);
    if (error.line)
      assert.deepEqual([marks[0].message, marks[0].line, marks[0].column], [error.message, error.line, error.column]);
  } else {
    assert.deepEqual(
      answer && JSON.parse(answer.report).results.map(gistOf),
      results.map(gistOf),
      `${names}: ${failure?.text}`,
    );
  }
}

test("every entry of the menu gets the native verdicts and lengths", () => {
  for (const { models, spec, exercise } of entries.filter(({ twin }) => !twin)) {
    if (exercise?.kind !== "formula") assertAsNative(models, spec);
    else for (const own of models) assertAsNative([own], exercise.solution);
  }
  assert.ok(entries.length > 60);
});

test("so do the examples of analysis that need no SAT solver", () => {
  for (const name of ["backdoor", "compare"]) {
    const [models, spec] = ["smv", "hq"].map((ending) => fileAt(join(root, `models/analysis/${name}.${ending}`)));
    assertAsNative([models], spec);
  }
});

test("so do the regression cases that need no option", () => {
  let count = 0;
  for (const folder of readdirSync(join(root, "tests/cases")).map((name) => join(root, "tests/cases", name))) {
    for (const row of existsSync(join(folder, "expected.tsv")) ? rowsOf(join(folder, "expected.tsv")) : []) {
      const names = row.arguments.split(" ");
      // These count to millions, one step at a time, which takes too long here.
      if (/^counter2\d/.test(names[0])) continue;
      if (!names.every((name) => /\.(smv|aag|hq)$/.test(name))) continue;
      const files = names.map((name) => fileAt(join(folder, name)));
      const spec = names.at(-1).endsWith(".hq") ? files.pop() : undefined;
      assertAsNative(files, spec);
      count++;
    }
  }
  assert.ok(count > 90, `${count}`);
});

test("so does each row of the SMV and HyperLTL corpus", { skip: !corpus && "HYPERSAFE_CORPUS is not set" }, () => {
  for (const folder of ["smv", "smv/semantics"]) {
    for (const { file } of rowsOf(join(corpus, folder, "expected.tsv"))) {
      for (const deadEnds of ["compare", "ignore"])
        assertAsNative([fileAt(join(corpus, folder, file))], undefined, deadEnds);
    }
  }
  for (const { models, spec } of rowsOf(join(corpus, "hyperltl/expected.tsv"))) {
    const own = (path) => ({ ...fileAt(join(corpus, "hyperltl", path)), name: path.replaceAll("/", "_") });
    assertAsNative(models.split(" ").map(own), own(spec));
  }
});

test("each check that the course shows is in the menu", () => {
  const listed = entries.map(({ models, spec }) => [...models, ...(spec ? [spec] : [])].map(({ name }) => name).join());
  const commands = read("docs/tutorial.md").match(/^\$ hypersafe (check|simulate) models.*/gm);
  for (const command of commands) {
    assert.ok(listed.includes(command.match(/\w+\.(smv|hq|v)\b/g).join()), command);
  }
  assert.ok(commands.length > 10);
});

test("a flat chain of 20,000 operators needs no deep stack", () => {
  const terms = Array.from({ length: 20_000 }, (_, i) => `x = ${i}`).join(" | ");
  assertAsNative(model(`MODULE main VAR x : 0..3; DEFINE any := ${terms}; INVARSPEC any INVARSPEC ${terms}`));
});

test("numbers that need more than 32 bits keep them", () => {
  const ring = "MODULE main VAR x : 0..3; ASSIGN init(x) := 0; next(x) := x < 3 ? x + 1 : x;";
  assertAsNative(model(`${ring} SPEC EBF 4294967296..4294967297 x = 0 SPEC EBF 0..4294967296 x = 3`));
  assertAsNative(model(`${ring} LTLSPEC F [0,4294967297] x = 3`));
  assertAsNative(model("MODULE main VAR a : array 0..4294967296 of boolean; INVARSPEC a[1]"));
  for (const bits of [31, 32, 33, 39, 40, 63]) {
    const counter = `VAR x : unsigned word[${bits}]; ASSIGN init(x) := 0ud${bits}_1; next(x) := x * 0ud${bits}_2;`;
    assertAsNative(model(`MODULE main ${counter} INVARSPEC x != 0ud${bits}_0`));
  }
});

test("a check that runs out of memory is unknown, and the next one has it all again", () => {
  const spec = { name: "s.hq", text: `property far: ${endlessSpec}; property near: forall A. G x[A] != 0ud60_6;` };
  const { answer } = check(model(endless), spec, { memory: 40 << 20, form: "html" });
  assert.deepEqual(answer.verdicts, ["unknown", "violated"]);
  assert.match(answer.report, /The hypersafe program may decide this.*The memory ran out/s);
});

test("formats that are left out are named", () => {
  for (const [path, says] of [
    ["models/hardware/arbiter.v", /Verilog.*slang/],
    ["models/learning/turnstile.dot", /DOT/],
  ]) {
    assert.match(check([fileAt(join(root, path))]).failure.text, says);
  }
});

test("text as people save it gives the result of clean text", () => {
  const [light, spec] = ["models/traffic_light.smv", "specs/earlier_press.hq"].map((path) => fileAt(join(root, path)));
  const saved = ({ name, text }) => ({
    name,
    text: `\uFEFF-- 信号機 🚦 \uD800\n${text}`.replaceAll("\n", "\r\n").trimEnd(),
  });
  const tracesOf = ({ answer }) => JSON.parse(answer.report).results[0].traces;
  assert.deepEqual(tracesOf(check([saved(light)], saved(spec))), tracesOf(check([light], spec)));
});
