// The part of the address after `#` says what is open: `example=ID`, `work=PACKED`, or both for an exercise.
// Edits are stored under that text, so a link never overwrites other work.

import { pack, unpack } from "./link";
import type { Entry, Group } from "./menu";
import { language, type Phrase, words } from "./words";
import { type Work, workOf } from "./work";

export const ownFiles = "own";

export class Place {
  /** Storage holds the edits under this key, so its form is a released format. */
  readonly key: string;
  /** Following this address leads back here. */
  readonly address: string;
  readonly original: Work;
  readonly group?: Group;
  readonly entry?: Entry;
  readonly isLink: boolean;
  /** Why the address was not followed. */
  readonly trouble?: Phrase;

  private constructor(menu: Group[], id: string | null, link?: { text: string; work: Work }, trouble?: Phrase) {
    this.group = menu.find(({ entries }) => entries.some((entry) => entry.id === id));
    this.entry = this.group?.entries.find((entry) => entry.id === id);
    this.isLink = link !== undefined;
    this.trouble = trouble ?? (this.entry || link || id === ownFiles ? undefined : "unknownExample");
    const example = this.entry?.id ?? ownFiles;
    this.key = `work ${example} ${link?.text ?? ""}`;
    this.address = `#${new URLSearchParams(link ? { example, work: link.text } : { example })}`;
    this.original = link
      ? this.adapt(link.work)
      : workOf(this.entry?.models ?? [{ name: "model.smv", text: "" }], this.entry?.spec);
  }

  static async at(address: URLSearchParams, menu: Group[]): Promise<Place> {
    const [id, text] = [address.get("example"), address.get("work")];
    try {
      return new Place(menu, id, text === null ? undefined : { text, work: await unpack(text) });
    } catch {
      return new Place(menu, ownFiles, undefined, "badLink");
    }
  }

  get title(): string {
    return this.isLink ? words.fromLink : (this.entry?.title[language] ?? words.ownFiles);
  }

  /** An exercise always has the files that the student is not to write, whatever a link or storage holds. */
  adapt(work: Work): Work {
    const { entry } = this;
    if (entry?.exercise?.kind === "formula") return { ...work, models: structuredClone(entry.models) };
    if (entry?.exercise?.kind === "mend") return { ...workOf([work.models[0]], entry.spec), deadEnds: work.deadEnds };
    return work;
  }

  async linkTo(work: Work): Promise<string> {
    const { entry } = this;
    const address = new URLSearchParams(
      entry?.exercise && entry.exercise.kind !== "choice" ? { example: entry.id } : {},
    );
    address.set("work", await pack(work));
    return new URL(`#${address}`, location.href).href;
  }
}
