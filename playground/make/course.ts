import { slug } from "github-slugger";
import { marked, type Token, type Tokens } from "marked";
import type { Language } from "../src/menu";
import { read } from "./repository";

export const coursePages: Record<Language, string> = { en: "tutorial", ja: "tutorial.ja" };

/** An item of a list that starts with an exercise's number, and the list inside it. All is HTML. */
export interface Item {
  text: string;
  parts: string[];
}

export interface Section {
  title: string;
  address: string;
  /** By a number such as 2a. */
  items: Map<string, Item>;
}

export interface Course {
  chapters: Section[];
  hints?: Section;
  solutions?: Section;
}

/** A browser would show a line end within Japanese text as a blank. */
export const withJapaneseJoined = (html: string): string => html.replace(/(?<=[\u3000-\u9fff\uff00-\uffef])\n/g, "");

const inline = (text: string): string => withJapaneseJoined(marked.parseInline(text.trim(), { async: false }));
const itemsOf = (token: Token): Tokens.ListItem[] => (token.type === "list" ? (token as Tokens.List).items : []);

/** A chapter's heading starts with its number. The last two sections have the hints and the solutions. */
export function courseIn(language: Language): Course {
  const sections: Section[] = [];
  for (const token of marked.lexer(read(`docs/${coursePages[language]}.md`))) {
    if (token.type === "heading" && token.depth === 2) {
      const address = `docs/${coursePages[language]}.html#${slug(token.text)}`;
      sections.push({ title: token.text.replaceAll("`", ""), address, items: new Map() });
    }
    for (const { tokens } of itemsOf(token)) {
      const [, number, text = ""] = /^\*\*(\d+[a-z])\.\*\*(.*)/s.exec(tokens[0]?.raw ?? "") ?? [];
      const parts = tokens.flatMap(itemsOf).map((part) => inline(part.text));
      if (number) sections.at(-1)?.items.set(number, { text: inline(text), parts });
    }
  }
  return {
    chapters: sections.filter(({ title }) => /^\d+\. /.test(title)),
    hints: sections.at(-2),
    solutions: sections.at(-1),
  };
}
