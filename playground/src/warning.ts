import { element, part } from "./dom";
import type { Draft } from "./draft";
import { saying } from "./words";

/** Shows the warning above the editors for as long as storage does not hold all of this tab's work. */
export function warnOfUnstored({ obstacle }: Draft, setAside: readonly Draft[]): void {
  part("unstored").hidden = !obstacle && setAside.length === 0;
  const reason = part("obstacle");
  // A screen reader announces each change of this text, so it must not be rewritten at each key.
  if (obstacle && reason.dataset.says !== obstacle) saying(reason, obstacle);
  reason.hidden = !obstacle;
  part("versions").hidden = !obstacle || obstacle === "storageRefused";
  part("load-stored").hidden = obstacle !== "storageChanged";
  part("save-stored").hidden = obstacle !== "storageUnreadable";
  part("set-aside").hidden = setAside.length === 0;
  part("set-aside-places").replaceChildren(
    ...setAside.map(({ place }) => element("a", { href: place.address }, place.title)),
  );
}
