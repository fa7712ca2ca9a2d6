import { element } from "./dom";
import type { Files } from "./files";
import type { Output, Page } from "./output";
import type { TextFile, Verdict } from "./protocol";
import type { Runner } from "./runner";
import { type Phrase, words } from "./words";
import { specOf, type Work } from "./work";

export interface Workbench {
  files: Files;
  runner: Runner;
  output: Output;
}

interface Outcome extends Page {
  /** Of all properties together. */
  verdict: Verdict;
  warnings: string;
}

/** Gives nothing once it has shown why there is no outcome. */
async function outcomeOn(models: TextFile[], work: Work, { runner, output }: Workbench): Promise<Outcome | undefined> {
  const reply = await runner.run("check", { models, spec: specOf(work), deadEnds: work.deadEnds, form: "html" });
  if (!reply?.answer) {
    const { finished, progress } = runner;
    const lines =
      finished.length > 0 && progress ? [...finished, words.undecided(progress.total - finished.length)] : [];
    if (reply) output.showFailure(reply, lines);
    return undefined;
  }
  const { verdicts, report } = reply.answer;
  return {
    name: models.map((model) => model.name).join(", "),
    html: report,
    verdict: verdicts.includes("violated") ? "violated" : verdicts.includes("unknown") ? "unknown" : "holds",
    warnings: reply.warnings,
  };
}

/** What to tell the student, and the outcome that shows it best. */
function assess(good: Outcome, bad: Outcome): [Phrase, Outcome] {
  if (good.verdict === "violated") return [bad.verdict === "holds" ? "backwards" : "tooStrong", good];
  if (bad.verdict === "holds") return ["tooWeak", bad];
  if (good.verdict === "unknown") return ["cannotTell", good];
  return [bad.verdict === "unknown" ? "cannotTell" : "separates", bad];
}

async function checkExercise(bench: Workbench): Promise<void> {
  // Both models must get the same formula, even if the student types on.
  const work = structuredClone(bench.files.work);
  if (!specOf(work)) return bench.output.show([], "writeFormula", "unknown");
  const good = await outcomeOn(work.models.slice(0, 1), work, bench);
  const bad = good && (await outcomeOn(work.models.slice(1), work, bench));
  if (!bad) return;
  const [phrase, shown] = assess(good, bad);
  const tone = phrase === "separates" ? "good" : phrase === "cannotTell" ? "unknown" : "bad";
  bench.output.showPages([good, bad], shown, shown.warnings, phrase, tone);
}

export async function check(bench: Workbench): Promise<void> {
  if (bench.files.isExercise) return checkExercise(bench);
  const outcome = await outcomeOn(bench.files.models, bench.files.work, bench);
  if (outcome) bench.output.showPages([outcome], outcome, outcome.warnings);
}

/** A spec about several models says nothing of the shown one alone. */
export async function lint({ files, runner, output }: Workbench): Promise<void> {
  const spec = files.models.length === 1 ? specOf(files.work) : undefined;
  const reply = await runner.run("lint", { models: [files.shownModel], spec });
  if (reply?.answer) output.show([element("pre", {}, reply.warnings + reply.answer.text)]);
  else if (reply) output.showFailure(reply);
}
