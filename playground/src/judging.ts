// Judges the answers to the exercises that ask for a formula or a model. It does not touch the page.

import type { Challenge } from "./menu";
import type { Answers, Command, Relation, Requests, TextFile } from "./protocol";
import { specOf, type Work } from "./work";

/** It gives nothing if the request has failed, and then shows the reason itself. */
export type Ask = <C extends Command>(command: C, request: Requests[C]) => Promise<Answers[C] | undefined>;

export type Finding =
  Relation | "noFormula" | "violatedOnFirst" | "holdsOnSecond" | "mended" | "notMended" | "addsRun" | "losesRun";

export interface Judgement {
  finding: Finding;
  /** A page that shows what is wrong. */
  report?: string;
}

export const isRight = (finding: Finding): boolean => ["equivalent", "alike", "mended"].includes(finding);

const checkOn = (model: TextFile, work: Work, ask: Ask) =>
  ask("check", { models: [model], spec: specOf(work), deadEnds: work.deadEnds, form: "html" });

/** The exercise's own models come first, since a student knows them. */
async function judgeFormula(solution: TextFile, work: Work, ask: Ask): Promise<Judgement | undefined> {
  const spec = specOf(work);
  if (!spec) return { finding: "noFormula" };
  for (const [index, model] of work.models.entries()) {
    const answer = await checkOn(model, work, ask);
    if (!answer) return undefined;
    const { verdicts, report } = answer;
    if (index === 0 && verdicts.includes("violated")) return { finding: "violatedOnFirst", report };
    if (index === 1 && verdicts.every((verdict) => verdict === "holds")) return { finding: "holdsOnSecond", report };
  }
  const answer = await ask("compare", { models: [work.models[0]], spec, solution });
  return answer && { finding: answer.relation, report: answer.report };
}

async function judgeModel(solution: TextFile, compared: string, work: Work, ask: Ask): Promise<Judgement | undefined> {
  const own = work.models[0];
  const answer = await checkOn(own, work, ask);
  if (!answer) return undefined;
  if (answer.verdicts.some((verdict) => verdict !== "holds")) return { finding: "notMended", report: answer.report };
  const spec = { name: "exercise.hq", text: `forall A. exists B. G same(${compared})[A, B]` };
  for (const [finding, models] of [
    ["addsRun", [own, solution]],
    ["losesRun", [solution, own]],
  ] as const) {
    const match = await ask("unmatched", { models: [...models], spec });
    if (!match) return undefined;
    if (match.verdict !== "holds")
      return match.verdict === "violated" ? { finding, report: match.report } : { finding: "undecided" };
  }
  return { finding: "mended" };
}

export async function judge(challenge: Challenge, work: Work, ask: Ask): Promise<Judgement | undefined> {
  if (challenge.kind === "formula") return judgeFormula(challenge.solution, work, ask);
  return challenge.kind === "mend" ? judgeModel(challenge.solution, challenge.compared, work, ask) : undefined;
}
