import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { home, linkTo, mainScenario, scenario, shutDown } from "./browser.js";
import { endless, endlessSpec, read, site } from "./support.js";

after(shutDown);

for (const width of [1366, 390]) {
  describe(`at ${width} px`, () => {
    mainScenario(width, "the traffic light is checked", async (user, page) => {
      await user.visit();
      assert.ok((await user.editor("model").locator(".tok-keyword").allTextContents()).includes("ASSIGN"));
      await user.press("Check");
      await user.seesResult(/violated.*Step 3/s);
      assert.equal(await user.result.locator("figure svg").count(), 2);
      const overflows = (node) => node.getBBox().width > node.querySelector("path:last-of-type").getBBox().width + 1;
      for (const node of await user.result.locator(".node:has(path):not(:has(.badge))").all())
        assert.ok(!(await node.evaluate(overflows)));
      assert.ok((await page.locator("iframe").boundingBox()).y < 400);
      await user.result.locator("td[data-step='1']").first().click();
      await page.keyboard.press("ArrowRight");
      await user.seesResult("Step 2");
    });

    // The driver for Firefox reports no downloads.
    scenario(width, "the result page is saved with its graphs", async (user) => {
      await user.visit();
      await user.press("Check");
      await user.result.locator("figure svg").first().waitFor();
      assert.match((await user.save("#content .bar button"))[1], /^<!DOCTYPE html>.*<svg/s);
    });

    scenario(width, "an error is marked at its place", async (user, page) => {
      await user.visit();
      await user.write("spec", "forall A.\n\t/-- 信号 🚦 --/ G colour[A] = red");
      await user.sees("#spec .cm-lintRange-error", /^colour$/);
      await page.keyboard.press("Control+Enter");
      await user.sees("#content pre", "earlier_press.hq:2:17: error");
      await user.press("Show the place");
      await page.keyboard.type("x");
      assert.match(await user.text("spec"), /G xcolour/);
      await user.sees("#outdated", "has changed");
    });

    mainScenario(width, "a simulation goes step by step", async (user, page) => {
      await user.visit("#example=light");
      await user.press("Simulate");
      for (const option of ["color=red pressed=FALSE", "pressed=TRUE", "color=green pressed=FALSE"])
        await user.press(option);
      await user.sees(".run", /2 +\| +green\*/);
      await user.press("Back");
      await user.sees("h3", "from step 1");
      await user.press("Random step");
      await user.sees("h3", "from step 2");
      await user.visit(linkTo("MODULE main VAR x : 0..99; TRANS x != 42", "forall A. forall B. G x[A] <= x[B]"));
      await user.press("Simulate");
      for (const [filter, says] of [
        ["y=1", "'y' is not a variable"],
        ["x=42", "x=42"],
      ]) {
        await page.locator("#content input").fill(filter);
        await page.keyboard.press("Enter");
        await user.sees("#content", says);
      }
      await user.press("x=42");
      await user.sees("h3", "B, initial state");
      await user.press("x=3");
      await user.sees("#content", "this is a dead end");
    });

    scenario(width, "lint marks its findings", async (user) => {
      await user.visit("#example=tank");
      await user.press("Lint");
      await user.sees("#content pre", /findings: \d+ certain/);
      assert.ok((await user.editor("model").locator(".cm-lintRange").count()) > 0);
    });

    scenario(width, "a long check shows its progress and stops", async (user) => {
      await user.visit(linkTo(endless, `property near: forall A. G x[A] != 0ud60_6; property far: ${endlessSpec};`));
      await user.press("Check");
      await user.sees("#progress", /Checking property far.* depth [1-9]/);
      await user.press("Stop");
      await user.sees("#output", /unknown: you stopped it.*violated: property near\nNot decided: 1/s);
      await user.write("spec", "forall A. G x[A] != 0ud60_6");
      await user.press("Check");
      await user.seesResult("violated");
    });

    scenario(
      width,
      "a Japanese browser gets Japanese, in the dark too",
      async (user, page) => {
        await user.visit("#example=2b");
        await user.sees("#task", "最初に押されるまで");
        await user.write("spec", "forall A. color[A] = red W pressed[A]");
        await user.press("検査");
        await user.sees("#headline", "正解です");
        await user.press("English");
        await user.sees("#headline", "Well done");
        await page.reload();
        await user.sees("#task", "until the first press");
        await user.press("日本語");
        await user.press("検査");
        await user.sees("#headline", "正解です");
      },
      { locale: "ja-JP", colorScheme: "dark" },
    );

    scenario(width, "the course opens its exercises", async (user, page) => {
      await user.visit();
      await page.getByRole("link", { name: "Course" }).click();
      await page.getByRole("link", { name: "3a.", exact: true }).first().click();
      await user.sees("#task", "every press is followed by green");
      await page.getByRole("link", { name: "Read: 3. Safety and liveness" }).click();
      await user.sees(":target", "3. Safety and liveness");
    });
  });
}

describe("at any width", () => {
  scenario(1366, "work survives a reload, another example and a link", async (user, page) => {
    await user.visit();
    const original = await user.text("spec");
    await user.write("spec", "forall A. F pressed[A]");
    await page.selectOption("#menu", "printer");
    await user.sees("#model-tabs", "printer.smv");
    await user.visit(linkTo("MODULE main"));
    await page.selectOption("#menu", "earlier_press");
    await user.sees("#model-tabs", "traffic_light.smv");
    await user.visit();
    assert.equal(await user.text("spec"), "forall A. F pressed[A]");
    await user.agrees(/original text/, () => user.press("Undo all my changes"));
    assert.equal(await user.text("spec"), original);
  });

  scenario(1366, "files are opened and saved", async (user) => {
    await user.visit("#example=own");
    const source = read("models/speeds/login_source.smv");
    await user.open("model", "a.smv", Buffer.from(read("models/speeds/login_dead_store.smv")));
    await user.sees("#model-tabs", "a.smv");
    await user.press("Add a model");
    await user.open("model", "a.smv", Buffer.from(`\uFEFF${source.replaceAll("\n", "\r\n")}`));
    await user.sees("#model-tabs", "a_2.smv");
    await user.open(
      "spec",
      "r.hq",
      Buffer.concat([Buffer.from([0x2d, 0x2d, 0x90, 0x4d, 0x0a]), Buffer.from(read("specs/refinement.hq"))]),
    );
    await user.sees("#notice", "r.hq is not in UTF-8");
    await user.press("Check");
    await user.seesResult("violated");
    assert.deepEqual(await user.save("#save-model"), ["a_2.smv", source]);
    await user.open("model", "big.smv", Buffer.alloc(9 << 20));
    await user.sees("#notice", "larger than 8 MB");
  });

  scenario(1366, "a link carries the work, and it stays text", async (user, page) => {
    const markup = "</script><img src=//elsewhere.invalid onerror=alert(1)>";
    const [model, spec] = [`aag 2 1 1 0 0\n2\n4 2\nl0 ${markup}\n`, `-- ${markup}\nforall A. G !"${markup}"[A]`];
    await user.visit(linkTo(model, spec, markup));
    await page.selectOption("#dead-ends", "stutter");
    await user.press("Copy link");
    const link = await page.locator("#notice input").inputValue();
    await page.goto(`${home}docs/playground.html`);
    await page.evaluate("localStorage.clear()");
    await user.visit(link.slice(home.length));
    assert.deepEqual([await user.text("model"), await user.text("spec")], [model, spec]);
    assert.equal(await page.inputValue("#dead-ends"), "stutter");
    for (const [action, selector] of [
      ["Lint", "#content pre"],
      ["Simulate", "#content"],
    ]) {
      await user.press(action);
      await user.sees(selector, markup);
    }
    await user.press("Check");
    await user.seesResult(markup);
    assert.equal((await page.locator("img[onerror]").count()) + (await user.result.locator("img").count()), 0);
  });

  scenario(1366, "a bad link is refused", async (user) => {
    const packed = (value) => `#work=${deflateSync(JSON.stringify(value)).toString("base64url")}`;
    for (const address of [
      linkTo(endless).slice(0, -3),
      linkTo(" ".repeat(9 << 20)),
      "#work=*",
      packed({ version: 1, deadEnds: "ignore", models: [] }),
    ]) {
      await user.visit(address);
      await user.sees("#notice", "This link is damaged");
    }
    await user.visit("#example=none");
    await user.sees("#notice", "does not have");
  });

  mainScenario(1366, "the summary of several results links to each", async (user) => {
    await user.visit("#example=operators");
    await user.press("Check");
    await user.result.getByRole("link", { name: "property red_until_press" }).click();
    await user.result.locator("section:target").filter({ hasText: "U pressed[A]" }).waitFor();
  });

  scenario(1366, "a check without enough memory is unknown", async (user, page) => {
    await page.addInitScript("Object.defineProperty(navigator, 'deviceMemory', { value: 0.25 })");
    await user.visit(linkTo(endless, endlessSpec));
    await user.press("Check");
    await user.seesResult(/unknown.*The memory ran out/s);
  });

  scenario(1366, "input that is nested too deeply for the browser gives no verdict, and no dead tab", async (user) => {
    const defines = Array.from({ length: 40_000 }, (_, i) => `d${i} := !d${i + 1};`).join("\n");
    await user.visit("#example=own");
    await user.open("model", "m.smv", Buffer.from(`MODULE main VAR d40000 : boolean; DEFINE ${defines} INVARSPEC d0`));
    await user.sees("#model-tabs", "m.smv");
    await user.press("Check");
    await user.sees("#headline", "unknown");
    await user.write("model", "MODULE main VAR x : boolean; INVARSPEC x");
    await user.press("Check");
    await user.seesResult("violated");
  });

  scenario(1366, "Verilog gets a message", async (user) => {
    await user.visit(linkTo("module top; endmodule", "", "top.v"));
    await user.press("Check");
    await user.sees("#content", "needs slang");
  });
});

test("the site is at most 5 MB compressed", () => {
  assert.ok(execFileSync("tar", ["-cz", "-C", site, "."], { maxBuffer: 1 << 26 }).length <= 5e6);
});

test("each link in the site's manual leads to a file and a heading of the site", () => {
  for (const page of readdirSync(join(site, "docs"))
    .filter((name) => name.endsWith(".html"))
    .map((name) => join(site, "docs", name))) {
    for (const [link, path, anchor] of readFileSync(page, "utf8").matchAll(/(?:href|src)="([^"#:]*)(?:#([^"]*))?"/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(target), `${page}: ${link}`);
      if (anchor && !anchor.startsWith("example="))
        assert.ok(readFileSync(target, "utf8").includes(`id="${decodeURI(anchor)}"`), `${page}: ${link}`);
    }
  }
});
