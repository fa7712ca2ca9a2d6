// The site in headless Chromium, from a sub-folder of a plain file server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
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

/** What a student does in one tab. Errors, and questions that the test does not expect, are added to `troubles`. */
export class Visitor {
  #troubles;
  #expectsQuestion = false;

  constructor(page, troubles = []) {
    this.page = page;
    this.result = page.frameLocator("iframe");
    this.#troubles = troubles;
    page.on("pageerror", (error) => troubles.push(error));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("dialog", (dialog) => {
      if (this.#expectsQuestion) return;
      troubles.push(`${dialog.type()}: ${dialog.message()}`);
      dialog.accept();
    });
  }

  /** The new tab shares its storage with this one. */
  async openTab(address) {
    const other = new Visitor(await this.page.context().newPage(), this.#troubles);
    await other.visit(address);
    return other;
  }

  /** `action` must raise a question that matches `pattern`. The browser's question before leaving is "beforeunload". */
  async #answer(reply, pattern, action) {
    this.#expectsQuestion = true;
    const answered = this.page.waitForEvent("dialog").then(async (dialog) => {
      this.#expectsQuestion = false;
      await dialog[reply]();
      assert.match(`${dialog.type()}: ${dialog.message()}`, pattern);
    });
    await Promise.all([answered, action()]);
  }

  agrees = (pattern, action) => this.#answer("accept", pattern, action);
  declines = (pattern, action) => this.#answer("dismiss", pattern, action);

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

/** A test in a fresh browser profile. HYPERSAFE_SCREENSHOTS names a folder for a picture of each test's end. */
export function scenario(width, name, act, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width, height: 800 }, locale: "en-GB", ...options });
    context.setDefaultTimeout(120_000);
    const page = await context.newPage();
    const troubles = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith("blob:") && !url.startsWith(home)) troubles.push(url);
    });
    try {
      await act(new Visitor(page, troubles), page);
      assert.deepEqual(troubles, []);
      for (const frame of page.frames())
        assert.ok(await frame.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    } finally {
      const folder = process.env.HYPERSAFE_SCREENSHOTS;
      if (folder)
        await page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "_")}_${width}.png`), fullPage: true });
      await context.close();
    }
  });
}
