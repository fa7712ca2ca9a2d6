// Prints the time from a click on Check to the result, in a tab that has just opened, beside that of the program.
// Usage: node playground/tests/benchmark.js [MODEL[,SPEC]]...

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { browser, linkTo, shutDown, Visitor } from "./browser.js";
import { root } from "./support.js";

const light = ["models/traffic_light.smv", "specs/earlier_press.hq"].map((path) => join(root, path));

async function secondsOf(work) {
  const started = performance.now();
  await work();
  return `${((performance.now() - started) / 1000).toPrecision(2)} s`;
}

console.log("| model | playground | program |\n|---|---|---|");
for (const files of [light, ...process.argv.slice(2).map((argument) => argument.split(","))]) {
  const user = new Visitor(await browser.newPage());
  user.page.setDefaultTimeout(0);
  await user.visit(linkTo(...files.map((path) => readFileSync(path, "utf8"))));
  const inTab = await secondsOf(async () => {
    await user.press("Check");
    await user.page.waitForFunction(() => document.querySelector("iframe"));
    await user.result.locator(".verdict").first().waitFor();
  });
  await user.page.close();
  const native = await secondsOf(() => spawnSync(join(root, "build/hypersafe"), ["check", ...files]));
  console.log(`| ${basename(files[0])} | ${inTab} | ${native} |`);
}
await shutDown();
