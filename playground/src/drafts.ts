import { Draft } from "./draft";
import type { Place } from "./place";

/** The drafts of this tab. One that storage does not hold stays here while the user visits other places. */
export class Drafts {
  #shown?: Draft;
  #setAside: Draft[] = [];

  /** The drafts that are not shown, and whose edits exist only in this tab. */
  get setAside(): readonly Draft[] {
    return this.#setAside;
  }

  get isAtRisk(): boolean {
    return this.#setAside.length > 0 || this.#shown?.isAtRisk === true;
  }

  /** Gives the draft to show at that place. */
  open(place: Place): Draft {
    this.store();
    if (this.#shown?.isAtRisk) this.#setAside.push(this.#shown);
    this.#shown = this.#setAside.find((draft) => draft.place.key === place.key) ?? new Draft(place);
    this.#setAside = this.#setAside.filter((draft) => draft !== this.#shown);
    return this.#shown;
  }

  /** It also retries the drafts that are set aside, since their obstacle may be gone. */
  store(): void {
    this.#shown?.store();
    for (const draft of this.#setAside) draft.store();
    this.#setAside = this.#setAside.filter((draft) => draft.isAtRisk);
  }
}
