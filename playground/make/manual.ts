// Turns docs/ into pages of the site, so that a class needs nothing else.

import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import Slugger from "github-slugger";
import { Marked, Renderer } from "marked";
import type { Entry, Language } from "../src/menu";
import { coursePages } from "./course";
import { read, root } from "./repository";

const tryIt = { en: "Open this in the playground", ja: "プレイグラウンドで開く" };
const home = { en: "The playground", ja: "プレイグラウンド" };

/** The entry that has the files of a command. */
function entryFor(command: string, entries: Entry[]): Entry | undefined {
  const names = command.match(/[\w.]+\.(smv|hq)\b/g)?.join();
  return entries.find(
    ({ models, spec, task }) => !task && [...models, ...(spec ? [spec] : [])].map(({ name }) => name).join() === names,
  );
}

function bodyOf(page: string, language: Language, entries: Entry[]): string {
  const addressOf = ({ id }: Entry): string => `../index.html#example=${id}&amp;language=${language}`;
  const slugger = new Slugger();
  const renderer = new Renderer();
  renderer.heading = function ({ depth, text, tokens }) {
    return `<h${depth} id="${slugger.slug(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
  };
  // The site has no other file of the repository.
  renderer.link = function (token) {
    if (token.href.startsWith("../")) return this.parser.parseInline(token.tokens);
    return Renderer.prototype.link.call(this, { ...token, href: token.href.replace(/^([\w.-]+)\.md\b/, "$1.html") });
  };
  renderer.strong = function (token) {
    const html = Renderer.prototype.strong.call(this, token);
    const exercise = entries.find(({ id }) => `${id}.` === token.text);
    return exercise ? `<a href="${addressOf(exercise)}">${html}</a>` : html;
  };
  renderer.code = function (token) {
    const commands = token.text.match(/^\$ hypersafe (check|simulate|lint) .*/gm) ?? [];
    const found = new Set(commands.flatMap((command) => entryFor(command, entries) ?? []));
    const links = [...found].map(
      (entry) => `<a href="${addressOf(entry)}">${tryIt[language]}: ${entry.models[0].name}</a>`,
    );
    return (
      Renderer.prototype.code.call(this, token) + (links.length > 0 ? `<p class="try">${links.join("<br>")}</p>\n` : "")
    );
  };
  const html = new Marked().parse(read(`docs/${page}.md`), { renderer, async: false });
  // A browser would show a line end within Japanese text as a blank.
  return html.replace(/(?<=[\u3000-\u9fff\uff00-\uffef])\n/g, "");
}

export function writeManual(site: string, entries: Entry[]): void {
  cpSync(join(root, "docs/images"), join(site, "docs/images"), { recursive: true });
  for (const file of readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"))) {
    const page = basename(file, ".md");
    const language = page === coursePages.ja ? "ja" : "en";
    const body = bodyOf(page, language, entries);
    const title = /<h1[^>]*>(.*)<\/h1>/.exec(body)?.[1]?.replace(/<[^>]*>/g, "");
    writeFileSync(
      join(site, "docs", `${page}.html`),
      `<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../colours.css">
<link rel="stylesheet" href="../manual.css">
<nav><a href="../index.html">${home[language]}</a></nav>
<main>${body}</main>
</html>
`,
    );
  }
}
