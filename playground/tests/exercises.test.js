import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadCore } from "../../build/wasm/core.mjs";
import { isRight, judge } from "../../build/wasm/judging.mjs";
import { formulas, models } from "./answers.js";
import { entries, site } from "./support.js";

const core = await loadCore(readFileSync(join(site, "hypersafe.wasm")));
const exercises = (kind) => entries.filter(({ exercise }) => exercise?.kind === kind);

function ask(command, request) {
  const { answer, failure } = core.ask(command, request);
  assert.equal(failure, undefined, JSON.stringify(request.spec));
  return answer;
}

/** The time of each judgement is reported, but decides nothing. */
async function judged(context, { exercise, models, spec }, change) {
  const started = performance.now();
  const work = { models, spec: spec ?? { name: "spec.hq", text: "" }, deadEnds: "compare", ...change };
  const judgement = await judge(exercise, work, ask);
  const milliseconds = Math.round(performance.now() - started);
  if (milliseconds > 300) context.diagnostic(`${milliseconds} ms: ${work.spec.text}`);
  return judgement;
}

const formula = (text) => ({ spec: { name: "spec.hq", text } });

for (const entry of exercises("formula")) {
  test(`exercise ${entry.id} accepts just the formulas that mean what was asked`, async (context) => {
    const { right, wrong } = formulas[entry.id];
    assert.ok(right.length >= 3 && wrong.length >= 5);
    assert.equal((await judged(context, entry, { spec: entry.exercise.solution })).finding, "equivalent");
    for (const text of right) {
      const { finding } = await judged(context, entry, formula(text));
      assert.match(finding, /^(7b|8a)$/.test(entry.id) ? /equivalent|alike/ : /equivalent/, text);
    }
    for (const text of wrong) {
      const { finding, report } = await judged(context, entry, formula(text));
      assert.match(finding, /allowsMore|allowsLess/, text);
      assert.match(report, /class="timeline"/);
    }
  });
}

for (const entry of exercises("mend")) {
  test(`exercise ${entry.id} accepts just the models with the runs that were asked for`, async (context) => {
    const [{ name, text }] = entry.models;
    const edited = ([pattern, replacement]) => ({ models: [{ name, text: text.replace(pattern, replacement) }] });
    const { right, wrong } = models[entry.id];
    assert.ok(right.length >= 3 && wrong.length >= 5);
    assert.ok(!isRight((await judged(context, entry, {})).finding));
    for (const change of [{ models: [{ name, text: entry.exercise.solution.text }] }, ...right.map(edited)])
      assert.equal((await judged(context, entry, change)).finding, "mended", change.models[0].text);
    for (const edit of wrong) {
      const { finding, report } = await judged(context, entry, edited(edit));
      assert.match(finding, /addsRun|losesRun/, `${edit}`);
      assert.match(report, /class="timeline"/);
      assert.doesNotMatch(report, /solution\.smv/);
    }
  });
}

test("a difference is told in the right direction, with the fewest steps", async (context) => {
  const deadline = entries.find(({ id }) => id === "3b");
  for (const [steps, expected, columns] of [
    [2, "allowsLess", 4],
    [4, "allowsMore", 5],
  ]) {
    const text = `forall A. G (pressed[A] -> F [0,${steps}] color[A] = green)`;
    const { finding, report } = await judged(context, deadline, formula(text));
    assert.deepEqual([finding, report.match(/scope="col"/g).length], [expected, columns]);
  }
});

test("an answer that cannot be compared is neither right nor wrong", async (context) => {
  const entry = entries.find(({ id }) => id === "6a");
  const body = "G same(low_in)[A, B] -> G same(low_out)[A, B]";
  for (const [text, expected] of [
    [`property a: forall A. forall B. ${body}; property b: forall A. TRUE;`, "unsupported"],
    [`forall A. forall B. forall C. forall D. forall E. ${body}`, "unsupported"],
    [`forall A. forall B. ${body} & (turn[A] = secret & low_out[A] = 3 -> 1 / (3 - low_out[A]) = 0)`, "undecided"],
  ])
    assert.equal((await judged(context, entry, formula(text))).finding, expected, text);
});

test("each question has one right choice, and a reason for each", () => {
  for (const { id, exercise } of exercises("choice")) {
    assert.equal(exercise.choices.filter((choice) => choice.isRight).length, 1, id);
    for (const { reason } of exercise.choices) assert.ok(reason.en.length > 20 && reason.ja.length > 8, id);
  }
  assert.equal(exercises("choice").length, 12);
});

test("the checker agrees with the right choices", () => {
  const verdictOn = (id, { inModel = "", spec, model }) => {
    const [{ name, text }] = entries.find((entry) => entry.id === (model ?? id)).models;
    const request = { models: [{ name, text: text + inModel }], deadEnds: "compare", form: "html" };
    return ask("check", { ...request, ...(spec ? formula(spec) : {}) }).verdicts.at(-1);
  };
  const noLeak = (input, output) => `forall A. forall B. G same(${input})[A, B] -> G same(${output})[A, B]`;
  for (const [id, choice, verdict, question] of [
    ["1a", 4, "holds", { spec: "forall A. G !(color[A] = green & pressed[A])" }],
    ["1b", 2, "holds", { spec: "forall A. X pressed[A] -> (G [0,2] color[A] = red & X X X color[A] = green)" }],
    ["4a", 1, "holds", { inModel: "SPEC EF state = jammed" }],
    ["4b", 2, "violated", { inModel: "SPEC AF state = jammed" }],
    ["4c", 1, "holds", { inModel: "SPEC AG (state = printing -> EX state = idle)" }],
    ["8b", 2, "violated", { spec: noLeak("TRUE", "shown") }],
    ["9a", 3, "violated", { spec: noLeak("guess, start", "equal") }],
    ["9b", 2, "violated", { spec: noLeak("guess", "done") }],
    ["9b", 2, "holds", { spec: noLeak("guess", "done"), model: "constant_time.password_fixed" }],
  ]) {
    assert.equal(verdictOn(id, question), verdict, id);
    assert.ok(entries.find((entry) => entry.id === id).exercise.choices[choice - 1].isRight, id);
  }
});
