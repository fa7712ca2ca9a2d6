import { button, element } from "./dom";
import type { Files } from "./files";
import { type Ask, isRight, type Judgement, judge } from "./judging";
import type { Entry } from "./menu";
import type { Output, View } from "./output";
import type { Reply, TextFile } from "./protocol";
import type { Runner } from "./runner";
import { markSolved } from "./solved";
import { translated } from "./translation";
import { words } from "./words";
import { specOf, type Work } from "./work";

export interface Workbench {
  files: Files;
  runner: Runner;
  output: Output;
}

/** A page without its graphs is shown first only if they take longer than this. */
const drawingGraceMilliseconds = 300;

/** `frame` gives what stands around the page. */
async function showResult(
  models: TextFile[],
  work: Work,
  { runner, output }: Workbench,
  frame: (hasVerdicts: boolean) => View,
): Promise<void> {
  const show = ({ answer, warnings }: Reply<"check">): void =>
    answer && output.show(() => ({ ...frame(answer.verdicts.length > 0), warnings, report: answer.report }));
  let early: Reply<"check"> | undefined;
  let grace: ReturnType<typeof setTimeout> | undefined;
  const request = { models, spec: specOf(work), deadEnds: work.deadEnds, form: "graphs" } as const;
  const reply = await runner.run("check", request, (first) => {
    early = first;
    grace = setTimeout(() => {
      show(first);
      output.bringIntoView();
    }, drawingGraceMilliseconds);
  });
  clearTimeout(grace);
  if (!reply) return;
  // A page in which the user has begun to step is not replaced unasked.
  if (reply.answer && early && output.isPageInUse) output.offer(button(words.showGraphs, () => show(reply)));
  else if (reply.answer) show(reply);
  else if (early) show(early);
  else {
    const { finished, progress } = runner;
    const undecided = finished.length > 0 && progress ? [words.undecidedCount(progress.total - finished.length)] : [];
    output.showFailure(reply, [...finished, ...undecided]);
  }
}

function feedbackOn({ finding }: Judgement, { models }: Work): View {
  const [first, second] = models.map(({ name }) => name);
  const sentence = words.findings[finding](first ?? "", second ?? "");
  if (finding === "noFormula") return { sentence, tone: "unknown" };
  if (finding === "undecided" || finding === "unsupported")
    return { title: words.notJudged, sentence, tone: "unknown" };
  return isRight(finding)
    ? { title: words.right, sentence, tone: "good" }
    : { title: words.wrong, sentence, tone: "bad" };
}

async function checkAnswer({ id, exercise }: Entry, bench: Workbench): Promise<void> {
  // All requests must be about the same answer, even if the student types on.
  const work = structuredClone(bench.files.work);
  const ask: Ask = async (command, request) => {
    const reply = await bench.runner.run(command, request);
    if (reply?.failure) bench.output.showFailure(reply);
    return reply?.answer;
  };
  const judgement = exercise && (await judge(exercise, work, ask));
  if (!judgement) return;
  if (isRight(judgement.finding)) markSolved(id);
  const view = (): View => {
    const resultOn = (model: TextFile): Node =>
      button(words.resultOn(model.name), () => showResult([model], work, bench, view));
    const buttons = element("div", { className: "bar" }, ...work.models.map(resultOn));
    return { ...feedbackOn(judgement, work), content: judgement.finding === "noFormula" ? [] : [buttons] };
  };
  bench.output.show(() => ({ ...view(), report: judgement.report }));
}

export async function check(bench: Workbench): Promise<void> {
  const { entry, work } = bench.files;
  if (entry?.exercise && entry.exercise.kind !== "choice") return checkAnswer(entry, bench);
  if (entry?.twin && work.models[0].name === entry.models[0].name) {
    const link = () => element("p", {}, element("a", { href: `#example=${entry.twin}` }, words.openTwin));
    return bench.output.show(() => ({ sentence: words.onlyToRead, content: [link()] }));
  }
  return showResult(work.models, work, bench, (hasVerdicts) => (hasVerdicts ? {} : { sentence: words.nothingAsked }));
}

/** A spec about several models says nothing of the shown one alone. */
export async function lint({ files, runner, output }: Workbench): Promise<void> {
  const spec = files.models.length === 1 ? specOf(files.work) : undefined;
  const reply = await runner.run("lint", { models: [files.shownModel], spec });
  if (reply?.answer)
    output.show(() => ({ content: [element("pre", {}, translated(reply.warnings) + reply.answer.text)] }));
  else if (reply) output.showFailure(reply);
}
