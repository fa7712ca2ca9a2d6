import { slug } from "github-slugger";
import { marked, type Tokens } from "marked";
import type { Language } from "../src/menu";
import { read } from "./repository";

export const coursePages: Record<Language, string> = { en: "tutorial", ja: "tutorial.ja" };

export interface Chapter {
  title: string;
  address: string;
  /** HTML, by a number such as 2a. */
  exercises: Map<string, string>;
}

/** A chapter's heading starts with its number, and so does each exercise in its last list, below what is said of all. */
export function chaptersOf(language: Language): Chapter[] {
  const chapters: Chapter[] = [];
  let current: Chapter | undefined;
  let lead = "";
  for (const token of marked.lexer(read(`docs/${coursePages[language]}.md`))) {
    if (token.type === "heading") {
      const address = `docs/${coursePages[language]}.html#${slug(token.text)}`;
      const title = token.text.replaceAll("`", "");
      current = /^\d+\. /.test(title) ? { title, address, exercises: new Map() } : undefined;
      if (current) chapters.push(current);
    }
    if (token.type === "paragraph")
      lead = /^\*\*[^*]+\*\*(.*?)(Reference:|リファレンス：)/s.exec(token.text)?.[1] ?? "";
    for (const { text } of token.type === "list" ? (token as Tokens.List).items : []) {
      const number = /^\*\*(\d+[a-z])\.\*\*/.exec(text)?.[1];
      if (number)
        current?.exercises.set(
          number,
          marked.parseInline(
            text.replace(".**", () => `.** ${lead}`),
            { async: false },
          ),
        );
    }
  }
  return chapters;
}
