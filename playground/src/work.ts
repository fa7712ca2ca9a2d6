import { type DeadEnds, deadEndReadings, type TextFile } from "./protocol";

/** What is in the editors. Links and the browser's storage hold it as JSON, so its form is a released format. */
export interface Work {
  version: 1;
  models: [TextFile, ...TextFile[]];
  spec: TextFile;
  deadEnds: DeadEnds;
}

export const mostFileBytes = 8 << 20;
export const mostModels = 64;

function fileFrom(value: Partial<Record<keyof TextFile, unknown>>): TextFile {
  if (typeof value.name !== "string" || typeof value.text !== "string") throw new TypeError("not a file");
  return { name: value.name, text: value.text };
}

/** Throws if the text is anything else. */
export function parseWork(json: string): Work {
  const { version, models, spec, deadEnds } = JSON.parse(json);
  if (version !== 1 || !deadEndReadings.includes(deadEnds) || models.length > mostModels)
    throw new TypeError("not work");
  return { version, models: [fileFrom(models[0]), ...models.slice(1).map(fileFrom)], spec: fileFrom(spec), deadEnds };
}

export function workOf(models: Work["models"], spec: TextFile = { name: "spec.hq", text: "" }): Work {
  return structuredClone({ version: 1, models, spec, deadEnds: "compare" });
}

/** The spec as the core takes it: a blank one is none. */
export function specOf(work: Work): TextFile | undefined {
  return work.spec.text.trim() === "" ? undefined : work.spec;
}
