import { recall, remember } from "./storage";

/** These stay marked in this tab even if storage refuses them. */
const solvedHere = new Set<string>();

export const isSolved = (id: string): boolean => solvedHere.has(id) || recall(`solved ${id}`) !== null;

/** The window gets the event "solved". */
export function markSolved(id: string): void {
  solvedHere.add(id);
  remember(`solved ${id}`, "yes");
  dispatchEvent(new Event("solved"));
}
