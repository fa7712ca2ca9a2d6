// The examples and exercises, as make/menu.ts gathers them.

import type { TextFile } from "./protocol";

export const languages = ["en", "ja"] as const;
export type Language = (typeof languages)[number];
export type Translated = Record<Language, string>;

export interface Entry {
  id: string;
  title: Translated;
  /** HTML, from the course. */
  task?: Translated;
  models: [TextFile, ...TextFile[]];
  spec?: TextFile;
  /** The student's formula must hold on the first model, and be violated by the second. */
  separates?: boolean;
}

export interface Group {
  title: Translated;
  /** Where the manual explains it. */
  page: Translated;
  entries: Entry[];
}
