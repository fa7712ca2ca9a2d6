import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "./support.js";

test("as WebAssembly, the engines agree with the naive reference", () => {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(root, "build/wasm/hypersafe_tests.js"), "--gtest_filter=-*.SymbolicEngines*"],
    {
      encoding: "utf8",
    },
  );
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /PASSED.*\d\d tests/);
});
