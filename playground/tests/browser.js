// The site in headless Chromium, from a sub-folder of a plain file server.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { root } from "./support.js";

const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", root, "0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
process.on("exit", () => server.kill());
const [greeting] = await once(server.stdout, "data");
export const home = `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/build/playground/`;
export const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  // With the result in a process of its own, a click that comes within a frame of a change can go astray.
  args: ["--disable-site-isolation-trials"],
});

export async function shutDown() {
  await browser.close();
  server.kill();
}

export function linkTo(model, spec = "", name = "m.smv") {
  const work = { version: 1, models: [{ name, text: model }], spec: { name: "s.hq", text: spec }, deadEnds: "compare" };
  return `#work=${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

/** What a student does. */
export class Visitor {
  constructor(page) {
    this.page = page;
    this.result = page.frameLocator("iframe");
  }

  async visit(address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(home + address);
    await this.page.locator("#content .quiet").waitFor();
  }

  press = (name) => this.page.getByRole("button", { name, exact: true }).click();
  editor = (id) => this.page.locator(`#${id} .cm-content`);
  text = async (id) =>
    (await this.page.locator(`#${id} .cm-line:not(:has(.cm-placeholder))`).allTextContents()).join("\n");
  sees = (selector, text) => this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  seesResult = (text) => this.result.locator("body").filter({ hasText: text }).waitFor();

  async write(id, text) {
    await this.editor(id).click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async open(id, name, buffer) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.page.click(`#open-${id}`)]);
    await chooser.setFiles({ name, buffer, mimeType: "text/plain" });
  }

  async save(selector) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click(selector)]);
    return [download.suggestedFilename(), readFileSync(await download.path(), "utf8")];
  }
}
