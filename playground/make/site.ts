// Builds the site around the WebAssembly module. Its arguments are the folders of that build and of the site.

import { cpSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { licences } from "./licences";
import { writeManual } from "./manual";
import { gatherMenu } from "./menu";

const [wasm = "", site = ""] = process.argv.slice(2);
const draft = join(wasm, "site");
const menu = gatherMenu();

rmSync(draft, { recursive: true, force: true });
cpSync("site", draft, { recursive: true });
cpSync(join(wasm, "hypersafe.wasm"), join(draft, "hypersafe.wasm"));
writeFileSync(join(wasm, "menu.json"), JSON.stringify(menu));
const common = {
  bundle: true,
  metafile: true,
  target: "es2022",
  charset: "utf8",
  alias: { menu: join(wasm, "menu.json"), "emscripten-loader": join(wasm, "hypersafe.js") },
} satisfies BuildOptions;
const scripts = await build({
  ...common,
  entryPoints: ["src/main.ts", "src/worker.ts", "src/manual.ts"],
  format: "esm",
  minify: true,
  outdir: draft,
});
// For the tests under Node.
await build({
  ...common,
  entryPoints: ["src/core.ts", "src/judging.ts"],
  format: "esm",
  outdir: wasm,
  outExtension: { ".js": ".mjs" },
});
writeManual(
  draft,
  menu.flatMap(({ entries }) => entries),
);
writeFileSync(join(draft, "licences.txt"), licences(Object.keys(scripts.metafile.inputs), join(wasm, "buddy")));
rmSync(site, { recursive: true, force: true });
renameSync(draft, site);
