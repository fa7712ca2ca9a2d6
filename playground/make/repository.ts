import { readFileSync } from "node:fs";
import { join } from "node:path";

/** scripts/playground runs the build in the folder playground. */
export const root = join(process.cwd(), "..");

export function read(path: string): string {
  return readFileSync(join(root, path), "utf8");
}
