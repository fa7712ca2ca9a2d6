// Runs before the C++ tests. Emscripten 3.1.6 hides the environment, and would give `fetch` a path.
Module.wasmBinary = require("node:fs").readFileSync(__filename.replace(/js$/, "wasm"));
Module.preRun = () => Object.assign(ENV, process.env);
