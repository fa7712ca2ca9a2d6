// The site in headless Chromium and Firefox, from a sub-folder of a plain file server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import playwright from "playwright-core";
import { root } from "./support.js";

const server = spawn("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", root, "0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
process.on("exit", () => server.kill());
const [greeting] = await once(server.stdout, "data");
export const home = `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/build/playground/`;
const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
export const browser = await playwright.chromium.launch({
  executablePath: pathOf("chromium"),
  // With the result in a process of its own, a click that comes within a frame of a change can go astray.
  args: ["--disable-site-isolation-trials"],
});

let startedFirefox;

/** Playwright's usual driver needs a patched Firefox. This one speaks WebDriver BiDi, which any Firefox does. */
function debiansFirefox() {
  startedFirefox ??= playwright._bidiFirefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") });
  return startedFirefox;
}

export async function shutDown() {
  await Promise.allSettled([startedFirefox?.then((firefox) => firefox.close()), browser.close()]);
  server.kill();
}

export function linkTo(model, spec = "", name = "m.smv") {
  const work = { version: 1, models: [{ name, text: model }], spec: { name: "s.hq", text: spec }, deadEnds: "compare" };
  return `#work=${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

/** What a student does in one tab. Errors, and questions that the test does not expect, are added to `troubles`. */
export class Visitor {
  title = "";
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
  sees = (selector, text, state) => this.page.locator(selector).filter({ hasText: text }).first().waitFor({ state });
  /** The middle of the element must be in the window, with nothing on top of it. */
  isOnScreen = (selector) =>
    this.page.locator(selector).evaluate((part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      return part.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  seesResult = (text) => this.result.locator("body").filter({ hasText: text }).waitFor();

  /** HYPERSAFE_SCREENSHOTS names the folder for the pictures. */
  async photograph(moment) {
    const folder = process.env.HYPERSAFE_SCREENSHOTS;
    const { width } = this.page.viewportSize();
    if (folder)
      await this.page.screenshot({
        path: join(folder, `${this.title} ${moment} ${width}.png`.replace(/[^\w.]+/g, "_")),
      });
  }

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

function scenarioIn(launch, width, name, act, options) {
  test(name, async () => {
    const context = await (await launch()).newContext({
      viewport: { width, height: 800 },
      locale: "en-GB",
      ...options,
    });
    context.setDefaultTimeout(Number(process.env.HYPERSAFE_PATIENCE ?? 120_000));
    const page = await context.newPage();
    const troubles = [];
    context.on("request", (request) => {
      const url = request.url();
      if (!/^(blob|data):/.test(url) && !url.startsWith(home)) troubles.push(url);
    });
    const user = Object.assign(new Visitor(page, troubles), { title: name });
    try {
      await act(user, page);
      assert.deepEqual(troubles, []);
      for (const frame of page.frames())
        assert.ok(await frame.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    } finally {
      await user.photograph("end");
      await context.close();
    }
  });
}

/** A test in a fresh profile of Chromium. */
export function scenario(width, name, act, options = {}) {
  scenarioIn(() => browser, width, name, act, options);
}

/** The same test in Chromium and in Firefox. */
export function mainScenario(width, name, act, options = {}) {
  scenario(width, name, act, options);
  scenarioIn(debiansFirefox, width, `${name}, in Firefox`, act, options);
}
