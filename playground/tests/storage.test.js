// Edits are either in the browser's storage, or stay in the tab with a warning and a question before it closes.

import assert from "node:assert/strict";
import { after, describe } from "node:test";
import { home, linkTo, scenario, shutDown } from "./browser.js";
import { read } from "./support.js";

after(shutDown);

const own = "#example=own";
const ownKey = "hypersafe work own ";
const warning = "#unstored:visible";
const textsOf = async (user) => [await user.text("model"), await user.text("spec")];
const storageOf = (user) => user.page.evaluate("({ ...localStorage })");
const isWarned = (user) => user.page.locator("#unstored").isVisible();

async function storedTexts(user, address = own) {
  const reader = await user.openTab(address);
  const texts = await textsOf(reader);
  await reader.page.close();
  return texts;
}

async function declinesToClose(user) {
  await user.declines(/^beforeunload/, () => user.page.close({ runBeforeUnload: true }));
}

/** The first tab has stored a model. The second was open before that, and gets one key in its spec. */
async function editInTwoTabs(first, address = own) {
  await first.visit(address);
  const second = await first.openTab(address);
  await first.write("model", "-- first");
  await second.sees(warning, "Another tab");
  await second.editor("spec").press("x");
  return second;
}

describe("two tabs", () => {
  for (const [width, kind, address] of [
    [1366, "entry", own],
    [390, "link", linkTo("")],
  ]) {
    scenario(width, `a key in a second tab on one ${kind} erases nothing`, async (first) => {
      const second = await editInTwoTabs(first, address);
      await first.visit(address);
      assert.deepEqual(await textsOf(first), ["-- first", ""]);
      await declinesToClose(second);
      assert.deepEqual(await textsOf(second), ["", "x"]);
    });
  }

  scenario(1366, "a tab that missed the other's edit does not overwrite it", async (first, page) => {
    await page.context().addInitScript("addEventListener('storage', (event) => event.stopImmediatePropagation())");
    await first.visit(own);
    const second = await first.openTab(own);
    await first.write("model", "-- first");
    await second.page.waitForFunction((key) => localStorage.getItem(key), ownKey);
    await page.goto("about:blank");
    assert.equal(await isWarned(second), false);
    await second.editor("spec").press("x");
    await second.sees(warning, "Another tab");
    assert.deepEqual(await storedTexts(second), ["-- first", ""]);
  });

  scenario(1366, "the stored version is loaded after a question", async (first) => {
    const second = await editInTwoTabs(first);
    const load = () => second.press("Load the stored version");
    await second.declines(/text in this tab will be lost/, load);
    assert.deepEqual(await textsOf(second), ["", "x"]);
    await second.agrees(/text in this tab will be lost/, load);
    await second.write("spec", "-- second");
    assert.equal(await isWarned(second), false);
    assert.deepEqual(await storedTexts(second), ["-- first", "-- second"]);
  });

  scenario(390, "the stored version is replaced after a question, and the other tab keeps it", async (first) => {
    const second = await editInTwoTabs(first);
    const overwrite = () => second.press("Store this tab's version");
    await second.declines(/stored now will be lost/, overwrite);
    assert.deepEqual(await storedTexts(second), ["-- first", ""]);
    await second.agrees(/stored now will be lost/, overwrite);
    assert.equal(await isWarned(second), false);
    assert.deepEqual(await storedTexts(second), ["", "x"]);
    await first.sees(warning, "Another tab");
    await declinesToClose(first);
    assert.deepEqual(await textsOf(first), ["-- first", ""]);
    await first.press("日本語");
    await first.sees(warning, "別のタブ");
  });

  scenario(1366, "undoing all changes in one tab leaves the other's", async (first) => {
    const second = await editInTwoTabs(first);
    await second.declines(/original text/, () => second.press("Undo all my changes"));
    assert.deepEqual(await textsOf(second), ["", "x"]);
    await second.agrees(/original text/, () => second.press("Undo all my changes"));
    assert.deepEqual(await textsOf(second), ["", ""]);
    assert.deepEqual(await storedTexts(second), ["-- first", ""]);
  });

  scenario(1366, "tabs on different entries do not disturb each other", async (first) => {
    await first.visit(own);
    const second = await first.openTab("#example=2a");
    await first.write("spec", "-- first");
    await second.write("spec", "-- second");
    assert.equal((await storedTexts(first))[1], "-- first");
    assert.equal((await storedTexts(first, "#example=2a"))[1], "-- second");
    assert.deepEqual([await isWarned(first), await isWarned(second)], [false, false]);
  });
});

describe("one tab", () => {
  scenario(1366, "the last key before a reload is kept, in a link too", async (user, page) => {
    for (const address of [own, linkTo("")]) {
      await user.visit(address);
      await user.editor("spec").press("x");
      await page.reload();
      await page.locator("#content .quiet").waitFor();
      assert.equal(await user.text("spec"), "x");
    }
  });

  scenario(1366, "edits outlast other entries and links when storage is forbidden", async (user, page) => {
    await page.addInitScript("Object.defineProperty(window, 'localStorage', { get() { throw new Error('no') } })");
    await user.visit(linkTo("-- linked"));
    assert.equal(await isWarned(user), false);
    await user.write("spec", "-- in the link");
    await user.press("Copy link");
    await page.locator("#notice input").waitFor();
    await user.sees(warning, "full or turned off");
    await page.selectOption("#menu", "own");
    await user.sees(warning, "From a link");
    await declinesToClose(user);
    await user.write("spec", "-- in my files");
    await page.getByRole("link", { name: "From a link" }).click();
    await user.sees(warning, "My own files");
    assert.deepEqual(await textsOf(user), ["-- linked", "-- in the link"]);
    await page.goto(`${home}${own}&language=ja`);
    await user.sees(warning, "リンクから");
    assert.deepEqual(await textsOf(user), ["", "-- in my files"]);
  });

  scenario(1366, "edits that full storage refused are stored once there is room", async (user, page) => {
    await user.visit(own);
    await user.write("model", "-- stored");
    await page.evaluate(() => {
      let filler = "";
      for (let size = 1 << 23; size > 0; size >>= 1) {
        try {
          localStorage.setItem("filler", filler + "x".repeat(size));
          filler += "x".repeat(size);
        } catch {
          // A smaller piece may still fit.
        }
      }
    });
    await user.write("spec", "-- refused");
    await user.sees(warning, "full or turned off");
    await user.declines(/^beforeunload/, () => page.getByRole("link", { name: "Course" }).click({ noWaitAfter: true }));
    await page.selectOption("#menu", "printer");
    await user.sees(warning, "My own files");
    const other = await user.openTab(own);
    assert.deepEqual(await textsOf(other), ["-- stored", ""]);
    await other.page.evaluate("localStorage.removeItem('filler')");
    await page.locator("#unstored").waitFor({ state: "hidden" });
    assert.deepEqual(await storedTexts(user), ["-- stored", "-- refused"]);
  });

  scenario(1366, "stored work that cannot be read is replaced only after a question", async (user, page) => {
    const later = '{"version": 2, "text": "-- later"}';
    await user.visit(own);
    await page.evaluate(([key, value]) => localStorage.setItem(key, value), [ownKey, later]);
    await user.visit(own);
    await user.sees(warning, "newer playground");
    await user.write("spec", "-- typed");
    assert.deepEqual(await user.save("#save-stored"), ["stored.json", later]);
    await user.agrees(/stored now will be lost/, () => user.press("Store this tab's version"));
    assert.deepEqual(await storedTexts(user), ["", "-- typed"]);
  });
});

// The first released playground wrote this link and this storage. They must never be regenerated.
describe("version 1", () => {
  const { link, storage } = JSON.parse(read("playground/tests/version_1.json"));

  async function assertWhole(user, spec) {
    assert.deepEqual(await user.save("#save-model"), ["model.smv", "MODULE main -- 信号 🚦\nVAR x : boolean;"]);
    await user.press("model_2.smv");
    assert.deepEqual(await textsOf(user), ["MODULE main VAR y : boolean;", spec]);
    assert.equal(await user.page.inputValue("#dead-ends"), "stutter");
    assert.equal(await isWarned(user), false);
  }

  scenario(1366, "a link opens whole", async (user) => {
    await user.visit(link);
    await assertWhole(user, "forall A. exists B. G x[A] = y[B]");
  });

  scenario(1366, "stored work opens whole, and stays as it is", async (user, page) => {
    await page.goto(`${home}docs/playground.html`);
    await page.evaluate((items) => Object.assign(localStorage, items), storage);
    await user.visit();
    await assertWhole(user, "-- edited after the link was opened");
    await user.visit("#example=2a");
    assert.equal(await user.text("spec"), "forall A. F pressed[A]");
    await user.visit(own);
    await assertWhole(user, "forall A. exists B. G x[A] = y[B]");
    const now = await storageOf(user);
    for (const key of [ownKey, ownKey + link.slice("#work=".length)]) assert.equal(now[key], storage[key]);
  });
});
