import { loadCore } from "./core";
import { type FromWorker, failed, type ToWorker } from "./protocol";

const mostIdleBytes = 256 << 20;

const loading = fetch(new URL("hypersafe.wasm", location.href)).then(async (response) =>
  loadCore(await response.arrayBuffer()),
);
const send = (message: FromWorker): void => postMessage(message);

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  try {
    const core = await loading;
    const reply = core.ask(data.command, data.request, (progress, finished) => send({ progress, finished }));
    send({ reply, isSpent: core.bytes() > mostIdleBytes });
  } catch (error) {
    send({ reply: failed("crash", String(error)), isSpent: true });
  }
});
