// The examples and exercises, as make/menu.ts gathers them.

import type { TextFile } from "./protocol";

export const languages = ["en", "ja"] as const;
export type Language = (typeof languages)[number];
export type Translated = Record<Language, string>;

export interface Choice {
  text: Translated;
  reason: Translated;
  isRight: boolean;
}

export type Challenge =
  /** The student's formula must mean what the solution does, which holds on the first model and not on the second. */
  | { kind: "formula"; solution: TextFile }
  /** The student's model must meet its specs, and have the same runs as the solution in the `compared` expressions. */
  | { kind: "mend"; solution: TextFile; compared: string }
  | { kind: "choice"; choices: Choice[] };

/** Its texts are HTML, from the course. */
export type Exercise = Challenge & { task: Translated; hint: Translated; remark: Translated };

export interface Entry {
  id: string;
  title: Translated;
  models: [TextFile, ...TextFile[]];
  spec?: TextFile;
  exercise?: Exercise;
  /** The playground cannot check this Verilog, but the entry with that id has the same design in SMV. */
  twin?: string;
}

export interface Group {
  title: Translated;
  /** Where the manual explains it. */
  page: Translated;
  entries: Entry[];
}
