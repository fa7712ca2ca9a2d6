import { button, download, element, part } from "./dom";
import type { Files } from "./files";
import type { Command, Reply } from "./protocol";
import { type Phrase, saying, words } from "./words";

export type Tone = "plain" | "good" | "bad" | "unknown";

export interface Page {
  name: string;
  html: string;
}

/** The pane that shows a result. */
export class Output {
  /** That of the files when the user last asked for a result. */
  revision?: number;
  readonly #files: Files;

  constructor(files: Files) {
    this.#files = files;
  }

  clear(): void {
    this.revision = undefined;
    this.show([saying(element("p", { className: "quiet" }), "welcome")]);
  }

  show(content: (Node | string)[], headline?: Phrase, tone: Tone = "plain"): void {
    part("headline").replaceChildren(headline ? saying(element("p", { className: tone }), headline) : "");
    part("content").replaceChildren(...content);
    this.noteAge();
  }

  /** On a narrow screen, the pane is below the editors. */
  bringIntoView(): void {
    if (part("output").getBoundingClientRect().top > innerHeight / 2) part("actions").scrollIntoView();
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
    const place = marks.find((mark) => mark.severity === "error");
    const text = [failure.text, ...more].join("\n").trim();
    const content: Node[] = text ? [element("pre", {}, text)] : [];
    if (place)
      content.push(
        saying(
          button("", () => this.#files.reveal(place)),
          "showPlace",
        ),
      );
    this.show(content, failure.kind, failure.kind === "input" ? "bad" : "unknown");
  }

  /** A page runs its own script, but in a sandbox that keeps it from the playground and its storage. */
  showPages(pages: Page[], shown: Page, warnings: string, headline?: Phrase, tone?: Tone): void {
    const tabOf = (page: Page): HTMLElement =>
      button(page.name, () => this.showPages(pages, page, warnings, headline, tone), page === shown);
    const save = saying(
      button("", () => download("result.html", shown.html)),
      "savePage",
    );
    // Without this base, a link within the page would lead to the playground.
    const srcdoc = shown.html.replace("<head>", '<head><base href="about:srcdoc">');
    const frame = element("iframe", { title: words.result, srcdoc });
    frame.sandbox.add("allow-scripts");
    const bar = element("div", { className: "bar" }, ...(pages.length > 1 ? pages.map(tabOf) : []), save);
    this.show([warnings && element("pre", {}, warnings), frame, bar], headline, tone);
  }
}
