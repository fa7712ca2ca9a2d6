import type { Place } from "./place";
import { recall, remember } from "./storage";
import { parseWork, type Work } from "./work";

/**
 * Why the browser's storage does not hold a draft:
 * - `storageRefused`: storage is full or forbidden.
 * - `storageChanged`: another tab has stored or removed work for the same place.
 * - `storageUnreadable`: what is stored is damaged, or in a later format.
 */
export type Obstacle = "storageRefused" | "storageChanged" | "storageUnreadable";

/**
 * The work that this tab has for one place, and its copy in the browser's storage, which all tabs share.
 *
 * Invariant: `store` overwrites only a value that this draft has loaded or written, and never changes `work`. So
 * when two tabs edit one place, each keeps its text until the user chooses a version. That also holds if both write
 * at the same moment: the tab whose write was overwritten finds a value that is not its own.
 */
export class Draft {
  readonly place: Place;
  /** The editors change this in place. */
  work: Work;
  /** As of the last `store`. */
  obstacle?: Obstacle;
  /** The stored value that `work` derives from. Null stands for the place's original, which is never stored. */
  #base: string | null = null;

  constructor(place: Place) {
    this.place = place;
    this.work = structuredClone(place.original);
    this.loadStored();
  }

  get isChanged(): boolean {
    return JSON.stringify(this.work) !== JSON.stringify(this.place.original);
  }

  /** True if closing the tab would lose edits. */
  get isAtRisk(): boolean {
    return this.obstacle !== undefined && this.isChanged;
  }

  get stored(): string | null {
    return recall(this.place.key);
  }

  store(): void {
    const { stored } = this;
    const own = this.isChanged ? JSON.stringify(this.work) : null;
    if (stored === own || (stored === this.#base && remember(this.place.key, own))) {
      this.#base = own;
      this.obstacle = undefined;
    } else if (stored === this.#base) this.obstacle = "storageRefused";
    else this.obstacle = this.#workFrom(stored) ? "storageChanged" : "storageUnreadable";
  }

  /** Drops the stored version, so the user must have agreed. */
  overwriteStored(): void {
    this.#base = this.stored;
    this.store();
  }

  /** Drops this tab's edits, so the user must have agreed. It does nothing if the stored value is unreadable. */
  loadStored(): void {
    const { stored } = this;
    const work = this.#workFrom(stored);
    if (!work) return;
    this.work = work;
    this.#base = stored;
  }

  /** Drops this tab's edits, so the user must have agreed. */
  reset(): void {
    this.work = structuredClone(this.place.original);
  }

  #workFrom(stored: string | null): Work | undefined {
    try {
      return stored === null ? structuredClone(this.place.original) : this.place.adapt(parseWork(stored));
    } catch {
      return undefined;
    }
  }
}
