// The site gives out copies of other people's code, so it must carry their notices.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { read } from "./repository";

const debianPackages = ["emscripten", "libfmt-dev", "nlohmann-json3-dev"];

const withoutFile = `Graphviz, inside Viz.js, is under the Eclipse Public License, and its source is at https://graphviz.org.
Boost is under the Boost Software License 1.0.`;

/** `bundled` are the paths of all that went into the scripts. */
export function licences(bundled: string[], buddy: string): string {
  const packages = new Set(bundled.flatMap((path) => /node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const noticeOf = (folder: string): string => {
    const { name, license, homepage } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = join(folder, "LICENSE");
    return `${name}\n\n${existsSync(file) ? readFileSync(file, "utf8") : `Licence: ${license}. See ${homepage}.`}`;
  };
  return [
    `hypersafe\n\n${read("LICENSE")}`,
    withoutFile,
    ...[...packages].sort().map(noticeOf),
    `BuDDy\n\n${readFileSync(join(buddy, "debian/copyright"), "utf8")}`,
    ...debianPackages.map((name) => `${name}\n\n${readFileSync(`/usr/share/doc/${name}/copyright`, "utf8")}`),
  ].join(`\n${"=".repeat(80)}\n`);
}
