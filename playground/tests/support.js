import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const site = join(root, "build/playground");
export const read = (path) => readFileSync(join(root, path), "utf8");
export const menu = JSON.parse(read("build/wasm/menu.json"));
export const entries = menu.flatMap((group) => group.entries);

/** Its states are all different, and hard on BDDs too. */
export const endless = `MODULE main IVAR i : 0..2; VAR x : unsigned word[60];
ASSIGN init(x) := 0ud60_1; next(x) := x * x + x * 0ud60_4 + (i = 0 ? 0ud60_1 : i = 1 ? 0ud60_2 : 0ud60_3);`;
export const endlessSpec = "forall A. G x[A] != 0ud60_987654321987654321";
