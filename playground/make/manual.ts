// Turns docs/ into pages of the site, so that a class needs nothing else.

import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import Slugger from "github-slugger";
import { Marked, marked, Renderer } from "marked";
import type { Passage } from "../src/manual";
import type { Entry, Language } from "../src/menu";
import { coursePages, withJapaneseJoined } from "./course";
import { read, root } from "./repository";

const phrases = {
  en: {
    tryIt: "Open this in the playground",
    home: "The playground",
    contents: "Contents",
    search: "Search the manual",
    nothingFound: "Nothing was found.",
    noIndex: "The index could not be downloaded.",
  },
  ja: {
    tryIt: "プレイグラウンドで開く",
    home: "プレイグラウンド",
    contents: "目次",
    search: "マニュアルを検索",
    nothingFound: "見つかりませんでした。",
    noIndex: "索引をダウンロードできませんでした。",
  },
};

interface Page {
  name: string;
  language: Language;
  body: string;
  /** The first is the page's title. `html` is the heading without links or other markup. */
  headings: { depth: number; id: string; html: string }[];
}

/** The entry that has the files of a command. */
function entryFor(command: string, entries: Entry[]): Entry | undefined {
  const names = command.match(/[\w.]+\.(smv|hq)\b/g)?.join();
  return entries.find(
    ({ models, spec, exercise }) =>
      !exercise && [...models, ...(spec ? [spec] : [])].map(({ name }) => name).join() === names,
  );
}

function pageOf(name: string, entries: Entry[]): Page {
  const language = name === coursePages.ja ? "ja" : "en";
  const addressOf = ({ id }: Entry): string => `../index.html#example=${id}`;
  const headings: Page["headings"] = [];
  const slugger = new Slugger();
  const renderer = new Renderer();
  renderer.heading = function ({ depth, text, tokens }) {
    const [id, html] = [slugger.slug(text), this.parser.parseInline(tokens)];
    headings.push({ depth, id, html: html.replace(/<[^>]*>/g, "") });
    return `<h${depth} id="${id}">${html}</h${depth}>\n`;
  };
  // The site has no other file of the repository.
  renderer.link = function (token) {
    if (token.href.startsWith("../")) return this.parser.parseInline(token.tokens);
    return Renderer.prototype.link.call(this, { ...token, href: token.href.replace(/^([\w.-]+)\.md\b/, "$1.html") });
  };
  renderer.strong = function (token) {
    const html = Renderer.prototype.strong.call(this, token);
    const exercise = entries.find(({ id }) => `${id}.` === token.text);
    return exercise ? `<a href="${addressOf(exercise)}" data-exercise="${exercise.id}">${html}</a>` : html;
  };
  renderer.code = function (token) {
    const commands = token.text.match(/^\$ hypersafe (check|simulate|lint) .*/gm) ?? [];
    const found = new Set(commands.flatMap((command) => entryFor(command, entries) ?? []));
    const links = [...found].map(
      (entry) => `<a href="${addressOf(entry)}">${phrases[language].tryIt}: ${entry.models[0].name}</a>`,
    );
    return (
      Renderer.prototype.code.call(this, token) + (links.length > 0 ? `<p class="try">${links.join("<br>")}</p>\n` : "")
    );
  };
  const body = withJapaneseJoined(new Marked().parse(read(`docs/${name}.md`), { renderer, async: false }));
  return { name, language, body, headings };
}

function passagesOf(name: string): Passage[] {
  const slugger = new Slugger();
  const plain = (markdown: string): string =>
    markdown.replace(/\]\([^)]*\)|```\w*|\*\*|[`[|]/g, "").replace(/\s+/g, " ");
  const passages: Passage[] = [];
  for (const token of marked.lexer(read(`docs/${name}.md`))) {
    const last = passages.at(-1);
    if (token.type === "heading") {
      const title = (last ? `${passages[0]?.title}: ` : "") + plain(token.text);
      passages.push({ address: `${name}.html#${slugger.slug(token.text)}`, title, text: "" });
    } else if (last) last.text += plain(token.raw);
  }
  return passages;
}

/** All pages, and the sections of the shown one. */
function contentsOf(shown: Page, pages: Page[]): string {
  const sections = shown.headings
    .filter(({ depth }) => depth === 2)
    .map(({ id, html }) => `<li><a href="#${id}">${html}</a>`);
  const itemOf = (page: Page): string =>
    page === shown
      ? `<li><b>${page.headings[0]?.html}</b><ul>${sections.join("")}</ul>`
      : `<li><a href="${page.name}.html">${page.headings[0]?.html}</a>`;
  return `<ul>${pages.map(itemOf).join("\n")}</ul>`;
}

/** The pages are in the order of the README's table. */
function pageNames(): string[] {
  const table = read("README.md").split("## Docs")[1] ?? "";
  const names = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
  for (const name of names)
    if (!table.includes(`docs/${name}`)) throw new Error(`the README does not list docs/${name}`);
  return names
    .sort((a, b) => table.indexOf(`docs/${a}`) - table.indexOf(`docs/${b}`))
    .map((name) => basename(name, ".md"));
}

export function writeManual(site: string, entries: Entry[]): void {
  cpSync(join(root, "docs/images"), join(site, "docs/images"), { recursive: true });
  const pages = pageNames().map((name) => pageOf(name, entries));
  writeFileSync(join(site, "docs/search.json"), JSON.stringify(pages.flatMap(({ name }) => passagesOf(name))));
  for (const page of pages) {
    const says = phrases[page.language];
    writeFileSync(
      join(site, "docs", `${page.name}.html`),
      `<!doctype html>
<html lang="${page.language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${page.headings[0]?.html}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../colours.css">
<link rel="stylesheet" href="../manual.css">
<script type="module" src="../manual.js"></script>
<nav>
<a href="../index.html">${says.home}</a>
<input id="search" type="search" placeholder="${says.search}" aria-label="${says.search}">
<ul id="found"></ul>
<p id="nothing-found" hidden>${says.nothingFound}</p>
<p id="no-index" hidden>${says.noIndex}</p>
<details id="contents"><summary>${says.contents}</summary>${contentsOf(page, pages)}</details>
</nav>
<main>${page.body}</main>
</html>
`,
    );
  }
}
