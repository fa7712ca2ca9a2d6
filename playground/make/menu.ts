// Gathers the menu from examples.json, the course, and the lines in a spec that name models for it.

import { existsSync, readdirSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { Challenge, Entry, Exercise, Group, Language, Translated } from "../src/menu";
import type { TextFile } from "../src/protocol";
import { type Course, courseIn, type Item } from "./course";
import examples from "./examples.json";
import { read, root } from "./repository";

interface Listed extends Partial<Translated> {
  id: string;
  /** Under models/. An exercise without any asks for a formula, and has a solution. */
  models?: string[];
  spec?: string;
  twin?: string;
}

const translated = (text: (language: Language) => string): Translated => ({ en: text("en"), ja: text("ja") });

function needed<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`the playground's menu lacks ${what}`);
  return value;
}

const fileAt = (path: string): TextFile => ({ name: basename(path), text: read(path) });

function filesAt(paths: string[]): Entry["models"] {
  return [fileAt(needed(paths[0], "a model")), ...paths.slice(1).map(fileAt)];
}

function modelsAfter(lead: "Holds on" | "Violated by", spec: string): string[] {
  return needed(new RegExp(`^-- ${lead}: (.*)`, "m").exec(read(spec))?.[1], `'${lead}' in ${spec}`).split(" ");
}

/** Without those lines, which give the verdict away. */
function specAt(path: string): TextFile {
  return { name: basename(path), text: read(path).replace(/^-- (Holds on|Violated by): .*\n/gm, "") };
}

const solutionPath = (id: string, ending: string): string => `models/tutorial/solutions/${id}.${ending}`;

/** Its comments are left out, since they are for this build and for the tests. */
const solutionAt = (path: string): TextFile => ({
  name: `solution${extname(path)}`,
  text: read(path).replace(/^--.*\n/gm, ""),
});

function challengeOf(
  id: string,
  question: (language: Language) => Item,
  solution: (language: Language) => Item,
): Challenge {
  const model = solutionPath(id, "smv");
  if (existsSync(join(root, model))) {
    const compared = needed(/^-- Compared: (.*)/.exec(read(model))?.[1], `'Compared' in ${model}`);
    return { kind: "mend", solution: solutionAt(model), compared };
  }
  if (question("en").parts.length === 0) return { kind: "formula", solution: solutionAt(solutionPath(id, "hq")) };
  // The reason of the right choice starts with a word in bold.
  const mark = /^<strong>.*?<\/strong>\s*/;
  const choices = question("en").parts.map((_, index) => {
    const partOf = (item: Item): string => needed(item.parts[index], `choice ${index + 1} of ${id}`);
    const reasons = translated((language) => partOf(solution(language)));
    if (mark.test(reasons.en) !== mark.test(reasons.ja)) throw new Error(`the languages disagree on exercise ${id}`);
    return {
      text: translated((language) => partOf(question(language))),
      reason: translated((language) => reasons[language].replace(mark, "")),
      isRight: mark.test(reasons.en),
    };
  });
  return { kind: "choice", choices };
}

function exerciseOf(id: string, chapter: number, courses: Record<Language, Course>): Exercise {
  const itemIn = (pick: (course: Course) => Course["hints"], what: string) => (language: Language) =>
    needed(pick(courses[language])?.items.get(id), `${what} of ${id} in ${language}`);
  const question = itemIn(({ chapters }) => chapters[chapter], "the task");
  const hint = itemIn(({ hints }) => hints, "the hint");
  const solution = itemIn(({ solutions }) => solutions, "the solution");
  return {
    ...challengeOf(id, question, solution),
    task: translated((language) => question(language).text),
    hint: translated((language) => hint(language).text),
    remark: translated((language) => solution(language).text),
  };
}

function entryOf(listed: Listed, exercise?: Exercise): Entry {
  const { id, models, spec, twin } = listed;
  const title = exercise
    ? { en: `Exercise ${id}`, ja: `演習 ${id}` }
    : translated((language) => needed(listed[language], `a title for ${id}`));
  const paths =
    models?.map((model) => `models/${model}`) ??
    (["Holds on", "Violated by"] as const).flatMap((lead) => modelsAfter(lead, solutionPath(id, "hq")));
  return { id, title, exercise, twin, models: filesAt(paths), spec: spec ? specAt(spec) : undefined };
}

function courseGroups(): Group[] {
  const courses = { en: courseIn("en"), ja: courseIn("ja") };
  return courses.en.chapters.map(({ items }, index) => {
    const chapterIn = (language: Language) => needed(courses[language].chapters[index], `a chapter in ${language}`);
    const listed: Listed[] = needed(examples.chapters[index], `chapter ${index + 1}`);
    for (const number of items.keys())
      needed(
        listed.find(({ id }) => id === number),
        `exercise ${number}`,
      );
    return {
      title: translated((language) => chapterIn(language).title),
      page: translated((language) => chapterIn(language).address),
      entries: listed.map((own) => entryOf(own, items.has(own.id) ? exerciseOf(own.id, index, courses) : undefined)),
    };
  });
}

function libraryEntries(): Entry[] {
  const titles = new Map(Object.entries(examples.library));
  for (const file of readdirSync(join(root, "specs"))) needed(titles.get(basename(file, ".hq")), `specs/${file}`);
  return [...titles].flatMap(([name, title]) =>
    (["Holds on", "Violated by"] as const).map((lead) => {
      const models = filesAt(modelsAfter(lead, `specs/${name}.hq`));
      return {
        id: `${name}.${basename(models[0].name, ".smv")}`,
        title: translated((language) => `${title[language]}: ${models[0].name}`),
        models,
        spec: specAt(`specs/${name}.hq`),
      };
    }),
  );
}

export function gatherMenu(): Group[] {
  const library = { en: "The library of specs", ja: "仕様のライブラリ" };
  const designs = { en: "Designs", ja: "設計の例" };
  const lint = { en: "Models to lint", ja: "リント用のモデル" };
  return [
    ...courseGroups(),
    { title: library, page: translated(() => "docs/specs.html#the-library"), entries: libraryEntries() },
    {
      title: designs,
      page: translated(() => "docs/designs.html"),
      entries: examples.designs.map((own) => entryOf(own)),
    },
    { title: lint, page: translated(() => "docs/lint.html"), entries: examples.lint.map((own) => entryOf(own)) },
  ];
}
