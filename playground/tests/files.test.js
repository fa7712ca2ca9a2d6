// Opening, dropping and removing a file either keeps the text that was typed, or asks first.

import assert from "node:assert/strict";
import { after } from "node:test";
import { home, linkTo, scenario, shutDown } from "./browser.js";

after(shutDown);

for (const [id, oldName, label] of [
  ["model", "model.smv", "#model-tabs"],
  ["spec", "spec.hq", "#spec-name"],
]) {
  scenario(1366, `Open asks before it replaces a typed ${id}`, async (user) => {
    const open = () => user.open(id, "new.txt", Buffer.from("-- opened"));
    await user.visit("#example=own");
    await user.write(id, "-- typed");
    await user.declines(new RegExp(`new.txt in place of ${oldName}`), open);
    assert.deepEqual(await user.save(`#save-${id}`), [oldName, "-- typed"]);
    await user.agrees(/will be lost/, open);
    await user.sees(label, "new.txt");
    await user.visit("#example=own");
    assert.deepEqual(await user.save(`#save-${id}`), ["new.txt", "-- opened"]);
  });

  scenario(1366, `undo after Open never saves the old ${id} under the new name`, async (user, page) => {
    await user.visit("#example=own");
    await user.write(id, "-- typed");
    await user.agrees(/will be lost/, () => user.open(id, "new.txt", Buffer.from("-- opened")));
    await user.sees(label, "new.txt");
    await user.write(id, "-- edited");
    for (let count = 0; count < 3; count++) await page.keyboard.press("Control+z");
    assert.deepEqual(await user.save(`#save-${id}`), ["new.txt", "-- opened"]);
  });
}

scenario(1366, "Open does not ask about an example's own text", async (user) => {
  await user.visit("#example=light");
  await user.open("model", "new.smv", Buffer.from("-- opened"));
  await user.sees("#model-tabs", "new.smv");
  assert.equal(await user.text("model"), "-- opened");
});

scenario(1366, "a file that is read slowly replaces only the model that it was opened for", async (user, page) => {
  await user.visit("#example=own");
  await page.evaluate(() => {
    File.prototype.text = () => new Promise((resolve) => Object.assign(window, { finishReading: resolve }));
  });
  const finishReading = async (text) => {
    await page.waitForFunction("'finishReading' in window");
    await page.evaluate(`finishReading("${text}"); delete window.finishReading`);
  };
  await user.open("model", "slow.smv", Buffer.from(""));
  await user.press("Add a model");
  await user.write("model", "-- typed");
  await finishReading("-- opened");
  assert.deepEqual(await user.save("#save-model"), ["slow.smv", "-- opened"]);
  await user.press("model_2.smv");
  assert.equal(await user.text("model"), "-- typed");

  await user.open("spec", "slow.hq", Buffer.from(""));
  await page.selectOption("#menu", "printer");
  await user.sees("#model-tabs", "printer.smv");
  await user.write("spec", "-- typed elsewhere");
  await finishReading("-- opened");
  assert.equal(await user.text("spec"), "-- typed elsewhere");
});

scenario(1366, "each model has its own undo history, and Remove asks", async (user, page) => {
  await user.visit("#example=own");
  await user.write("model", "-- first");
  await user.press("Add a model");
  await user.write("model", "-- second");
  for (let count = 0; count < 3; count++) await page.keyboard.press("Control+z");
  assert.equal(await user.text("model"), "");
  await user.press("model.smv");
  await user.declines(/Remove model.smv/, () => user.press("Remove"));
  assert.deepEqual(await user.save("#save-model"), ["model.smv", "-- first"]);
});

scenario(1366, "a file that is dropped on an editor is added to the text", async (user, page) => {
  await user.visit("#example=own");
  await user.write("model", "-- typed");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([" and dropped"], "dropped.smv"));
    return transfer;
  });
  const { x, y, width } = await page.locator("#model .cm-line").boundingBox();
  await user.editor("model").dispatchEvent("drop", { dataTransfer, clientX: x + width - 5, clientY: y + 5 });
  await user.sees("#model", "dropped");
  assert.deepEqual(await user.save("#save-model"), ["model.smv", "-- typed and dropped"]);
});

scenario(1366, "the editors take no text until a link is unpacked", async (user, page) => {
  await page.addInitScript("Response.prototype.text = () => new Promise(() => {})");
  await page.goto(home + linkTo("MODULE main"));
  for (const id of ["model", "spec"]) assert.equal(await user.editor(id).getAttribute("contenteditable"), "false");
});
