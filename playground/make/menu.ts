// Gathers the menu from examples.json, the course, and the lines in a spec that name models for it.

import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Entry, Group, Language, Translated } from "../src/menu";
import type { TextFile } from "../src/protocol";
import { chaptersOf } from "./course";
import examples from "./examples.json";
import { read, root } from "./repository";

interface Listed extends Partial<Translated> {
  id: string;
  /** Under models/. An exercise without any asks for a formula, and has a solution. */
  models?: string[];
  spec?: string;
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

function entryOf(listed: Listed, task?: Translated): Entry {
  const { id, models, spec } = listed;
  const exercise = { en: `Exercise ${id}`, ja: `演習 ${id}` };
  const title = task ? exercise : translated((language) => needed(listed[language], `a title for ${id}`));
  if (models)
    return {
      id,
      title,
      task,
      models: filesAt(models.map((model) => `models/${model}`)),
      spec: spec ? specAt(spec) : undefined,
    };
  const solution = `models/tutorial/solutions/${id}.hq`;
  const pair = [...modelsAfter("Holds on", solution), ...modelsAfter("Violated by", solution)];
  return { id, title, task, models: filesAt(pair), separates: true };
}

function courseGroups(): Group[] {
  const course = { en: chaptersOf("en"), ja: chaptersOf("ja") };
  return course.en.map(({ exercises }, index) => {
    const chapterIn = (language: Language) => needed(course[language][index], `a chapter in ${language}`);
    const listed: Listed[] = needed(examples.chapters[index], `chapter ${index + 1}`);
    for (const number of exercises.keys())
      needed(
        listed.find(({ id }) => id === number),
        `exercise ${number}`,
      );
    const taskOf = (id: string): Translated =>
      translated((language) => needed(chapterIn(language).exercises.get(id), `exercise ${id} in ${language}`));
    return {
      title: translated((language) => chapterIn(language).title),
      page: translated((language) => chapterIn(language).address),
      entries: listed.map((own) => entryOf(own, exercises.has(own.id) ? taskOf(own.id) : undefined)),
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
