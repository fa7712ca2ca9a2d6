// The part of the address after `#` says what is open: `example=ID`, `work=PACKED`, or both for an exercise.
// Edits are stored under that text, so a link never overwrites other work.

import { pack, unpack } from "./link";
import type { Entry, Group } from "./menu";
import { recall, remember } from "./storage";
import type { Phrase } from "./words";
import { parseWork, type Work, workOf } from "./work";

export const ownFiles = "own";

export class Place {
  readonly #key: string;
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
    this.#key = `work ${this.entry?.id ?? ownFiles} ${link?.text ?? ""}`;
    this.original = link?.work ?? workOf(this.entry?.models ?? [{ name: "model.smv", text: "" }], this.entry?.spec);
  }

  static async at(address: URLSearchParams, menu: Group[]): Promise<Place> {
    const [id, text] = [address.get("example"), address.get("work")];
    try {
      return new Place(menu, id, text === null ? undefined : { text, work: await unpack(text) });
    } catch {
      return new Place(menu, ownFiles, undefined, "badLink");
    }
  }

  get isExercise(): boolean {
    return this.entry?.separates === true;
  }

  /** With the edits made here, if there are any. An exercise always has its own models. */
  load(): Work {
    let work = structuredClone(this.original);
    try {
      work = parseWork(recall(this.#key) ?? "");
    } catch {
      // Nothing is stored.
    }
    return this.entry?.separates ? { ...work, models: structuredClone(this.entry.models) } : work;
  }

  isChanged(work: Work): boolean {
    return JSON.stringify(work) !== JSON.stringify(this.original);
  }

  /** False if the browser refuses. */
  store(work?: Work): boolean {
    return remember(this.#key, work && this.isChanged(work) ? JSON.stringify(work) : null);
  }

  async linkTo(work: Work): Promise<string> {
    const address = new URLSearchParams(this.entry?.separates ? { example: this.entry.id } : {});
    address.set("work", await pack(work));
    return new URL(`#${address}`, location.href).href;
  }
}
