import { button, download, element, part } from "./dom";
import type { Files } from "./files";
import type { Command, Reply } from "./protocol";
import { translated, translatedPage } from "./translation";
import { words } from "./words";

export interface View {
  /** The judgement of an answer, in large type. */
  title?: string;
  sentence?: Node | string;
  tone?: "good" | "bad" | "unknown";
  content?: (Node | string)[];
  warnings?: string;
  /** A whole page from the core, in English. */
  report?: string;
}

/** A page runs its own script, but in a sandbox that keeps it from the playground and its storage. */
function framed(report: string): Node[] {
  const html = translatedPage(report);
  // Without this base, a link within the page would lead to the playground.
  const frame = element("iframe", {
    title: words.result,
    srcdoc: html.replace("<head>", '<head><base href="about:srcdoc">'),
  });
  frame.sandbox.add("allow-scripts");
  const save = button(words.savePage, () => download("result.html", html));
  return [frame, element("div", { id: "below-page", className: "bar" }, save)];
}

/** The pane that shows a result. */
export class Output {
  /** That of the files when the user last asked for a result. */
  revision?: number;
  readonly #files: Files;
  /** It is called again when the language changes. */
  #view: () => View = () => ({});

  constructor(files: Files) {
    this.#files = files;
  }

  clear(): void {
    this.revision = undefined;
    const welcome = () => (this.#files.entry?.exercise?.kind === "choice" ? words.chooseAnswer : words.welcome);
    this.show(() => ({ content: [element("p", { className: "quiet" }, welcome())] }));
  }

  show(view: () => View): void {
    this.#view = view;
    this.redraw();
  }

  redraw(): void {
    const { title, sentence, tone, content = [], warnings, report } = this.#view();
    const heading = title ? element("strong", {}, title) : "";
    part("headline").replaceChildren(sentence ? element("p", { className: tone ?? "plain" }, heading, sentence) : "");
    part("content").replaceChildren(
      warnings ? element("pre", {}, translated(warnings)) : "",
      ...content,
      ...(report ? framed(report) : []),
    );
    this.noteAge();
  }

  get isPageInUse(): boolean {
    return document.activeElement instanceof HTMLIFrameElement;
  }

  /** Adds a button below the page, and leaves the page as it is. */
  offer(control: Node): void {
    part("below-page").append(control);
  }

  /** On a narrow screen, the pane is below the editors, and the toolbar covers the top of the window. */
  bringIntoView(): void {
    const { top } = part("output").getBoundingClientRect();
    const { bottom, height } = part("toolbar").getBoundingClientRect();
    if (top > innerHeight / 2 || top < bottom - 1) scrollBy(0, top - height);
  }

  get isOutdated(): boolean {
    return this.revision !== undefined && this.revision !== this.#files.revision;
  }

  noteAge(): void {
    part("outdated").hidden = !this.isOutdated;
  }

  /** `more` is shown below the failure's own text. */
  showFailure({ failure, marks }: Reply<Command>, more: string[] = []): void {
    if (!failure) return;
    const { kind, report } = failure;
    const place = marks.find((mark) => mark.severity === "error" && this.#files.has(mark.file));
    const text = report ? "" : [failure.text, ...more].join("\n").trim();
    this.show(() => ({
      sentence: words.failures[kind],
      tone: kind === "input" || kind === "fault" ? "bad" : "unknown",
      content: [
        text ? element("pre", {}, translated(text)) : "",
        place ? button(words.showPlace, () => this.#files.reveal(place)) : "",
      ],
      report,
    }));
  }
}
