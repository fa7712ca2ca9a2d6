// The box above the editors, with the exercise, its hint and its solution.

import { element, part } from "./dom";
import type { Choice, Exercise, Translated } from "./menu";
import type { Output } from "./output";
import type { Place } from "./place";
import { isSolved, markSolved } from "./solved";
import { language, words } from "./words";

/** This markup comes from the course, at build time. A link can only choose among the entries. */
const fromCourse = (text: Translated): HTMLElement => element("span", { innerHTML: text[language] });

function choose(id: string, { isRight, reason }: Choice, output: Output): void {
  if (isRight) markSolved(id);
  output.clear();
  output.show(() => ({
    title: isRight ? words.right : words.wrong,
    sentence: fromCourse(reason),
    tone: isRight ? "good" : "bad",
  }));
  output.bringIntoView();
}

function solutionOf(exercise: Exercise): (Node | string)[] {
  if (exercise.kind !== "choice") return [element("pre", {}, exercise.solution.text), fromCourse(exercise.remark)];
  const right = exercise.choices.filter(({ isRight }) => isRight);
  return right.flatMap(({ text, reason }) => [element("b", {}, fromCourse(text)), element("br"), fromCourse(reason)]);
}

export function showSolvedMark({ entry }: Place): void {
  part("solved").hidden = !(entry?.exercise && isSolved(entry.id));
}

export function showTask(place: Place, output: Output): void {
  const { group, entry } = place;
  part("task").hidden = !group;
  part<HTMLAnchorElement>("chapter").href = group?.page[language] ?? "";
  part("chapter").textContent = `${words.readChapter} ${group?.title[language]}`;
  showSolvedMark(place);
  part("exercise").replaceChildren();
  if (!entry?.exercise) return;
  const { id, exercise } = entry;
  const buttonFor = (choice: Choice): Node =>
    element("button", { onclick: () => choose(id, choice, output) }, fromCourse(choice.text));
  const folded = (title: string, ...content: (Node | string)[]): Node =>
    element("details", {}, element("summary", {}, title), ...content);
  part("exercise").append(
    element("p", {}, element("b", {}, `${id}.`), " ", fromCourse(exercise.task)),
    exercise.kind === "choice" ? element("div", { className: "choices" }, ...exercise.choices.map(buttonFor)) : "",
    folded(words.hint, fromCourse(exercise.hint)),
    folded(words.solution, ...solutionOf(exercise)),
  );
}
