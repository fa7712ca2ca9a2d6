// A student's own files, links and typos.

import assert from "node:assert/strict";
import { after, describe } from "node:test";
import { linkTo, mainScenario, scenario, shutDown } from "./browser.js";
import { read } from "./support.js";

after(shutDown);

const light = read("models/traffic_light.smv");
const overflowing = "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x + 1;";

for (const width of [1366, 390]) {
  describe(`at ${width} px`, () => {
    scenario(width, "an opened model is not checked against the example's spec", async (user) => {
      await user.visit();
      await user.open("model", "mine.smv", Buffer.from(`${light}INVARSPEC !pressed`));
      await user.sees("#notice", "The example's spec was removed");
      assert.ok(await user.isOnScreen("#notice"));
      assert.equal(await user.text("spec"), "");
      await user.press("Check");
      await user.seesResult(/^\s*✗ violated INVARSPEC 1/);
    });

    mainScenario(width, "a model's own specs are checked beside the spec", async (user) => {
      await user.visit(linkTo(`${light}INVARSPEC !pressed`, "forall A. color[A] = red"));
      await user.press("Check");
      await user.seesResult(/^\s*2 properties: 1 violated, 1 holds/);
    });

    mainScenario(width, "a link that was edited says so, and Check is on the first screen", async (user) => {
      await user.visit(linkTo(light, "-- as sent"));
      assert.ok(await user.isOnScreen("#check"));
      await user.write("spec", "-- edited");
      assert.ok(await user.isOnScreen("#check"));
      await user.visit(linkTo(light, "-- as sent"));
      await user.sees("#notice", "not the link as it was sent");
      assert.ok(await user.isOnScreen("#notice"));
    });

    scenario(width, "Simulate runs the model that is shown", async (user) => {
      await user.visit("#example=own");
      await user.write("model", "MODULE main VAR first : boolean;");
      await user.write("spec", "forall A. exists B. G first[A] = second[B]");
      await user.press("Add a model");
      await user.write("model", "MODULE main VAR second : boolean;");
      await user.press("Simulate");
      await user.sees(".options", "second=TRUE");
    });

    mainScenario(width, "a fault keeps the simulated run, and has a page", async (user) => {
      await user.visit(linkTo(overflowing));
      await user.press("Simulate");
      for (const move of ["x=0", "Random step", "x=2"]) await user.press(move);
      await user.sees("#content", /2 +\| +2\*.*can fault.*cannot take the value 3/s);
      await user.photograph("run");
      await user.press("Back");
      await user.sees("h3", "from step 1");
      await user.press("Check");
      await user.seesResult(/A fault can be reached.*cannot take the value 3.*the fault/s);
    });

    mainScenario(width, "a typo is marked where it stands", async (user) => {
      await user.visit(linkTo(light));
      await user.write("model", light.replace("ASSIGN", "ASIGN"));
      await user.sees("#model .cm-lintRange-error", /^ASIGN$/);
      await user.write("model", light);
      await user.write("spec", "SPEC AG pressed");
      await user.press("Check");
      await user.sees("#content pre", "SPEC stands in a model");
    });

    scenario(width, "a failed download is not blamed on the input, and is tried again", async (user, page) => {
      await page.context().route("**/hypersafe.wasm", (route) => route.fulfill({ body: "<p>Log in first</p>" }));
      await user.visit();
      await user.press("Check");
      await user.sees("#headline", "could not be downloaded");
      await page.context().unroute("**/hypersafe.wasm");
      await user.press("Check");
      await user.seesResult("violated");
    });
  });
}

mainScenario(1366, "a flat chain of 2,000 terms is checked", async (user) => {
  const terms = Array.from({ length: 2000 }, (_, i) => `x = ${i + 1}`).join(" | ");
  await user.visit(
    linkTo(`MODULE main VAR x : 0..3; INVARSPEC ${terms}`, `forall A. G (${terms.replaceAll("x", "x[A]")})`),
  );
  await user.press("Check");
  await user.seesResult("2 properties: 2 violated");
});

scenario(1366, "the verdict does not wait for the graphs", async (user, page) => {
  const stall = "const { postMessage: send } = self; self.postMessage = (news) => { send(news); while (news.early); };";
  await page.context().route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: stall + (await response.text()) });
  });
  await user.visit();
  await user.press("Check");
  await user.seesResult("Shortest counterexample");
  assert.equal(await page.locator("#progress").isVisible(), false);
  assert.equal(await user.result.locator("figure").count(), 0);
});
