// The core speaks English. This puts its sentences into Japanese, by the templates in japanese.json.
//
// In a key, `{}` stands for a name or another text of the user's, which is kept, `{#}` for numbers, and `{*}` for a phrase
// that must have a translation itself. In a value, `{0}` is the first of them.
// A sentence that fits no template stays in English.

import catalogue from "./japanese.json";
import { language } from "./words";

/** Matching may backtrack, and the core's own sentences are shorter than this. */
const longestSentence = 1500;

/** A name never holds the "; " that stands before advice. */
const holePatterns: Record<string, string> = { "{}": "((?:(?!; ).)+?)", "{#}": "(\\d[\\d., ]*?)", "{*}": "(.+?)" };

/** Longer templates are tried first. This one precedes them all, or the template of one item would take in the whole list. */
const listOfCauses = "{*}, and in {*}";

const templates = Object.entries(catalogue)
  .map(([english, japanese]) => {
    const pieces = english.split(/\{[*#]?\}/);
    const holes = english.match(/\{[*#]?\}/g) ?? [];
    const isPhrase = holes.map((hole) => hole === "{*}");
    const pattern = pieces.map(
      (piece, index) => piece.replace(/[^\w\s]/g, "\\$&") + (holePatterns[holes[index] ?? ""] ?? ""),
    );
    const priority = english === listOfCauses ? longestSentence : pieces.join("").length;
    return { pieces, isPhrase, japanese, priority, pattern: new RegExp(`^${pattern.join("")}$`) };
  })
  .sort((a, b) => b.priority - a.priority);

function phraseFor(text: string, known: Map<string, string | undefined>): string | undefined {
  if (known.has(text)) return known.get(text);
  known.set(text, undefined);
  for (const { pieces, isPhrase, japanese, pattern } of templates) {
    const found = pieces.every((piece) => text.includes(piece)) ? pattern.exec(text) : null;
    const parts = found?.slice(1).map((part, index) => (isPhrase[index] ? phraseFor(part, known) : part));
    if (!parts || parts.includes(undefined)) continue;
    known.set(
      text,
      japanese.replace(/\{(\d)\}/g, (_, index) => parts[index] ?? ""),
    );
    break;
  }
  return known.get(text);
}

function inJapanese(line: string, known: Map<string, string | undefined>): string {
  const text = line.trim();
  if (text.length > longestSentence) return line;
  const whole = text.split(/(?<=[a-z\d)]\.) (?=[A-Z])/).map((sentence) => phraseFor(sentence, known) ?? `${sentence} `);
  return line.replace(text, () => whole.join("").trimEnd());
}

/** For messages. An indented line quotes the user's file, unless it is a table's key. */
export function translated(text: string): string {
  if (language !== "ja") return text;
  const known = new Map<string, string | undefined>();
  return text.replace(/^(\S| +\(\* changed).*/gm, (line) => inJapanese(line, known));
}

/** The user's own text in a page is marked as code, or as not to be translated, or is a label in a graph. */
const verbatim = "code, pre, script, style, title, .edge, .node:not(.bad), [translate]";

export function translatedPage(html: string): string {
  if (language !== "ja") return html;
  const page = new DOMParser().parseFromString(html, "text/html");
  const known = new Map<string, string | undefined>();
  for (const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const node = walker.currentNode;
    const context = node.parentElement?.closest(verbatim);
    if (context && context.getAttribute("translate") !== "yes") continue;
    node.textContent = inJapanese(node.textContent ?? "", known);
  }
  page.documentElement.lang = language;
  return `<!DOCTYPE html>\n${page.documentElement.outerHTML}`;
}
