// The script of the manual's pages.

import { element, part } from "./dom";
import { isSolved } from "./solved";
import { recall, remember } from "./storage";

/** The text from one heading to the next, as make/manual.ts lists it. */
export interface Passage {
  address: string;
  title: string;
  text: string;
}

const mostResults = 20;
const snippetLength = 140;

let passages: Promise<Passage[]> | undefined;

/** It looks for parts of words, since options have dashes and Japanese has no blanks. */
function matching(all: Passage[], terms: string[]): Passage[] {
  const count = (text: string, term: string): number => text.toLowerCase().split(term).length - 1;
  const scoreOf = ({ title, text }: Passage): number =>
    terms.reduce((score, term) => score * Math.log2(1 + 16 * count(title, term) + count(text, term)), 1);
  const scored = all.map((passage) => ({ passage, score: scoreOf(passage) })).filter(({ score }) => score > 0);
  return scored.sort((a, b) => b.score - a.score).map(({ passage }) => passage);
}

function resultFor({ address, title, text }: Passage, term: string): Node {
  const start = Math.max(text.toLowerCase().indexOf(term) - snippetLength / 4, 0);
  const snippet = `${start > 0 ? "…" : ""}${text.slice(start, start + snippetLength)}…`;
  return element("li", {}, element("a", { href: address }, title), element("br"), snippet);
}

async function search(): Promise<void> {
  passages ??= fetch("search.json").then((response) => response.json());
  const all = await passages.catch(() => {
    passages = undefined;
  });
  const terms = part<HTMLInputElement>("search").value.toLowerCase().match(/\S+/g);
  const found = all && terms ? matching(all, terms).slice(0, mostResults) : [];
  part("found").replaceChildren(...found.map((passage) => resultFor(passage, terms?.[0] ?? "")));
  part("nothing-found").hidden = !all || !terms || found.length > 0;
  part("no-index").hidden = all !== undefined;
}

part("search").oninput = search;
part<HTMLDetailsElement>("contents").open = matchMedia("(min-width: 70em)").matches;
for (const link of document.querySelectorAll<HTMLElement>("[data-exercise]"))
  link.classList.toggle("solved", isSolved(link.dataset.exercise ?? ""));
// A reader of the Japanese course who has not chosen a language gets the playground in Japanese.
if (document.documentElement.lang === "ja" && recall("language") === null) remember("language", "ja");
