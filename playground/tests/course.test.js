// The course and the manual, as a student meets them.

import assert from "node:assert/strict";
import { after, describe } from "node:test";
import { home, mainScenario, scenario, shutDown } from "./browser.js";
import { entries } from "./support.js";

after(shutDown);

const sizeOf = (part) => part.evaluate((element) => Number.parseFloat(getComputedStyle(element).fontSize));

for (const width of [1366, 390]) {
  describe(`at ${width} px`, () => {
    mainScenario(width, "a formula is judged by its meaning", async (user, page) => {
      await user.visit("#example=2b");
      await user.press("Check");
      await user.sees("#headline", "Write a formula first");
      for (const [formula, says] of [
        ["forall A. G color[A] = red", /Not yet.*must hold on traffic_light.smv.*too much/],
        ["forall A. color[A] = red", /Not yet.*light_eager.smv must violate.*too little/],
        ["forall A. X color[A] = red", /Not yet.*does not say what was asked/],
      ]) {
        await user.write("spec", formula);
        await user.press("Check");
        await user.sees("#headline", says);
        await user.seesResult(/step|explored/);
      }
      assert.ok(await user.isOnScreen("#headline strong"));
      await user.photograph("wrong");
      await user.write("spec", "forall A. G (color[A] = green -> O pressed[A])");
      await user.press("Check");
      await user.sees("#headline", /Well done.*holds on traffic_light.smv, and light_eager.smv violates/);
      assert.equal(await page.locator("iframe").count(), 0);
      await user.press("Show the result on light_eager.smv");
      await user.seesResult("violated");
      assert.ok((await sizeOf(page.locator("#headline strong"))) > (await sizeOf(user.result.locator("h1"))));
      await user.sees("#menu option:checked", "✓ Exercise 2b", "attached");
      await page.reload();
      await user.sees("#solved", "Solved");
    });

    mainScenario(width, "a prediction is judged, and has its hint and its solution", async (user, page) => {
      await user.visit("#example=4b");
      await page.getByText("Hint").click();
      await user.sees("#task details[open]", "go round in a circle");
      await user.press("It holds");
      await user.sees("#headline", /Not yet.*says that it must/);
      assert.equal(await page.locator("#solved").isVisible(), false);
      await user.press("It is violated");
      await user.sees("#headline", "Well done");
      assert.ok(await user.isOnScreen("#headline strong"));
      await page.getByText("Solution").click();
      await user.sees("#task details[open]", "back for ever");
    });

    scenario(width, "a model is mended", async (user) => {
      await user.visit("#example=3d");
      const model = await user.text("model");
      await user.press("Check");
      await user.sees("#headline", "does not hold on oven.smv yet");
      await user.write("model", model.replaceAll("{FALSE, TRUE}", "FALSE"));
      await user.press("Check");
      await user.sees("#headline", "oven.smv lacks the run below");
      await user.photograph("wrong");
      await user.write("spec", "forall A. TRUE");
      assert.match(await user.text("spec"), /heating/);
      await user.write("model", model.replace("heating : {FALSE, TRUE};", ""));
      await user.press("Check");
      await user.sees("#headline", "Well done");
    });

    mainScenario(width, "the first example shows its states on Check", async (user) => {
      await user.visit("#example=light");
      await user.press("Check");
      await user.sees("#headline", "The model has no error");
      await user.seesResult(/Reachable states: 3.*color = green/s);
    });

    mainScenario(
      width,
      "in Japanese, so are the result page and the errors",
      async (user) => {
        await user.visit("#example=earlier_press&language=ja");
        await user.press("検査");
        await user.seesResult(/違反.*選択（ステップ 1）と、.*最短の反例.*最初の違い.*モニタとの積/s);
        await user.photograph("page");
        await user.press("English");
        await user.seesResult("Shortest counterexample");
        await user.press("日本語");
        await user.write("spec", "forall A. G colour[A] = red");
        await user.press("検査");
        await user.sees("#content pre", /エラー：'colour' は traffic_light.smv で定義されていません。'color' の誤り/);
      },
      { colorScheme: "dark" },
    );

    mainScenario(width, "the manual opens for students, and has contents and search", async (user, page) => {
      await user.visit();
      await page.getByRole("link", { name: "Manual" }).click();
      await user.sees("h1", "For students");
      if (width < 1000) await page.getByText("Contents").click();
      await user.sees("#contents a", "The usual mistakes");
      await page.fill("#search", "--declassify second run");
      await user.sees("#found a[href^='hardware.html#']", /\w/);
      await user.photograph("search");
      await page.fill("#search", "行き止まり");
      await page.locator("#found a").filter({ hasText: "アクションで" }).click();
      await user.sees(":target", "アクションで設計を書く");
      await page.fill("#search", "xyzzy");
      await user.sees("#nothing-found", "見つかりません");
    });
  });
}

scenario(1366, "no link changes the language", async (user, page) => {
  await user.visit();
  for (const [other, course, check] of [
    ["日本語", "tutorial.html", "検査"],
    ["English", "tutorial.ja.html", "Check"],
  ]) {
    await user.press(other);
    await page.goto(`${home}docs/${course}`);
    await page.locator("[data-exercise='3a']").first().click();
    await user.sees("#task", "3a.");
    await user.sees("#check", check);
  }
});

scenario(1366, "the Japanese course leads a newcomer to the Japanese playground", async (user, page) => {
  await page.goto(`${home}docs/tutorial.ja.html`);
  await page.locator("[data-exercise='1a']").first().click();
  await user.press("青で、押されている");
  await user.sees("#headline", "正解です");
  await page.goBack();
  await page.reload();
  await user.sees("a.solved", "1a.");
});

/** Gives the prose that is still in English. Names and formulas are marked as code, or stand in a table or a graph. */
function englishIn(page) {
  const copy = new DOMParser().parseFromString(page.srcdoc, "text/html").body;
  for (const part of copy.querySelectorAll("code, pre, script, svg, [translate=no]")) part.remove();
  const texts = [];
  for (const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT); walker.nextNode(); )
    texts.push(walker.currentNode.textContent.trim());
  return texts.filter((text) => /[a-z]{2,} [a-z]{2,}|^[a-z]+$/.test(text) && !/[\u3040-\u9fff]/.test(text.slice(-12)));
}

scenario(1366, "each entry does something sensible on Check, and says it in Japanese", async (user, page) => {
  await user.visit("#example=own&language=ja");
  const english = new Set();
  for (const { id, exercise, twin } of entries) {
    await page.selectOption("#menu", id);
    await page.waitForFunction(
      (hash) => location.hash === hash && document.querySelector("#content .quiet"),
      `#example=${id}`,
    );
    if (exercise?.kind === "formula") await user.write("spec", exercise.solution.text);
    await user.press("検査");
    await page.locator("#content > .quiet").waitFor({ state: "detached" });
    const headline = await page.locator("#headline").textContent();
    const expected =
      { formula: /^正解/, mend: /^まだです/ }[exercise?.kind] ?? (twin ? /閲覧用/ : /^$|誤りはありません/);
    // The tank has a fault for lint to find.
    assert.match(headline, id === "tank" ? /実行時エラー/ : expected, id);
    for (const frame of await page.locator("iframe").all())
      for (const text of await frame.evaluate(englishIn)) english.add(text);
  }
  assert.deepEqual([...english], []);
});

scenario(1366, "Verilog in the course leads to its twin in SMV", async (user, page) => {
  await user.visit("#example=early_exit_verilog");
  await user.press("Check");
  await page.getByRole("link", { name: "Open the same circuit in SMV" }).click();
  await user.sees("#model-tabs", "compare_early_exit.smv");
});
