import menu from "menu";
import { check, lint, type Workbench } from "./checking";
import { CoreWorker } from "./core_worker";
import { download, element, part } from "./dom";
import type { Draft } from "./draft";
import { Drafts } from "./drafts";
import { Files } from "./files";
import { type Entry, languages } from "./menu";
import { Output } from "./output";
import { ownFiles, Place } from "./place";
import { Runner } from "./runner";
import { simulate } from "./simulation";
import { isSolved } from "./solved";
import { recall, remember } from "./storage";
import { showSolvedMark, showTask } from "./task";
import { warnOfUnstored } from "./warning";
import { language, saying, speak, translatePage, words } from "./words";
import { specOf } from "./work";

const typingPauseMilliseconds = 500;

const notify = (...content: (Node | string)[]): void => part("notice").replaceChildren(...content);
const files = new Files(noteEdit, notify);
const output = new Output(files);
const runner = new Runner((marks) => output.isOutdated || files.mark(marks));
const bench: Workbench = { files, runner, output };
const chooser = part<HTMLSelectElement>("menu");
const drafts = new Drafts();
let place: Place;
let draft: Draft;
/** It marks errors while the user types, beside a check that may be running. */
let reader: CoreWorker | undefined;
let typingPause: ReturnType<typeof setTimeout> | undefined;

async function markErrors(): Promise<void> {
  reader ??= new CoreWorker();
  const own = typingPause;
  const reply = await reader.ask("read", { models: files.models, spec: specOf(files.work) });
  if (own === typingPause) files.mark(reply.marks);
}

function stopMarkingErrors(): void {
  clearTimeout(typingPause);
  typingPause = undefined;
}

/** Each edit is stored before the next event, so closing the tab never finds a write pending. */
function store(): void {
  drafts.store();
  part("reset").hidden = !draft.isChanged;
  warnOfUnstored(draft, drafts.setAside);
}

function noteEdit(): void {
  notify();
  store();
  output.noteAge();
  stopMarkingErrors();
  typingPause = setTimeout(markErrors, typingPauseMilliseconds);
}

function fillMenu(): void {
  const option = (value: string, title: string): HTMLElement => element("option", { value }, title);
  const optionFor = ({ id, title, exercise }: Entry) =>
    option(id, (exercise && isSolved(id) ? "✓ " : "") + title[language]);
  const groups = menu.map(({ title, entries }) =>
    element("optgroup", { label: title[language] }, ...entries.map(optionFor)),
  );
  chooser.replaceChildren(place.isLink ? option("", words.fromLink) : "", option(ownFiles, words.ownFiles), ...groups);
  chooser.value = place.isLink ? "" : (place.entry?.id ?? ownFiles);
  chooser.ariaLabel = words.examples;
}

function label(): void {
  translatePage();
  files.label();
  warnOfUnstored(draft, drafts.setAside);
  fillMenu();
  showTask(place, output);
  part<HTMLAnchorElement>("course").href = language === "ja" ? "docs/tutorial.ja.html" : "docs/tutorial.html";
}

function showWork(): void {
  stopMarkingErrors();
  runner.cancel();
  files.show(draft.work, place);
  output.clear();
  store();
  label();
  const hasOldEdits = draft.isChanged && (place.isLink || place.entry !== undefined);
  const phrase = place.trouble ?? (hasOldEdits ? (place.isLink ? "editedLink" : "editedExample") : undefined);
  notify(phrase ? saying(element("span"), phrase) : "");
}

async function followAddress(): Promise<void> {
  if (location.hash === "") history.replaceState(null, "", recall("address") ?? "#example=earlier_press");
  const { hash } = location;
  const address = new URLSearchParams(hash.slice(1));
  const found = await Place.at(address, menu);
  if (hash !== location.hash) return;
  place = found;
  draft = drafts.open(place);
  const wanted = languages.find((known) => known === address.get("language"));
  if (wanted) speak(wanted);
  // A reload must keep a language that is chosen later.
  address.delete("language");
  history.replaceState(null, "", `#${address}`);
  if (!place.trouble) remember("address", location.hash);
  showWork();
}

/** Only pages from https or localhost may write to the clipboard, so the link is also shown. */
async function copyLink(): Promise<void> {
  const field = element("input", { value: await place.linkTo(files.work), readOnly: true, ariaLabel: words.copyLink });
  try {
    await navigator.clipboard.writeText(field.value);
    notify(words.linkCopied, field);
  } catch {
    notify(words.linkToCopy, field);
    field.select();
  }
}

for (const [id, action] of Object.entries({ check, lint, simulate })) {
  part(id).onclick = async () => {
    stopMarkingErrors();
    output.revision = files.revision;
    await action(bench);
    output.bringIntoView();
  };
}
part("copy-link").onclick = copyLink;
part("language").onclick = () => {
  speak(language === "en" ? "ja" : "en");
  label();
  output.redraw();
};
part("reset").onclick = () => {
  if (!confirm(words.reallyReset)) return;
  draft.reset();
  showWork();
};
part("load-stored").onclick = () => {
  if (draft.isChanged && !confirm(words.reallyLoadStored)) return;
  draft.loadStored();
  showWork();
};
part("overwrite-stored").onclick = () => {
  if (draft.stored !== null && !confirm(words.reallyOverwriteStored)) return;
  draft.overwriteStored();
  store();
};
part("save-stored").onclick = () => download("stored.json", draft.stored ?? "");
chooser.onchange = () => location.assign(`#${new URLSearchParams({ example: chooser.value })}`);
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  part("check").click();
});
// A page that the Back button restores has missed the storage events in between.
for (const type of ["storage", "pageshow"]) addEventListener(type, () => draft && store());
addEventListener("beforeunload", (event) => {
  drafts.store();
  if (!drafts.isAtRisk) return;
  event.preventDefault();
  // Chrome before version 119 asks only if this is set.
  event.returnValue = true;
});
addEventListener("solved", () => {
  fillMenu();
  showSolvedMark(place);
});
addEventListener("hashchange", followAddress);
await followAddress();
