import { type Core, loadCore } from "./core";
import { type FromWorker, failed, type ToWorker } from "./protocol";

const mostIdleBytes = 256 << 20;

async function download(): Promise<Core> {
  const response = await fetch(new URL("hypersafe.wasm", location.href));
  if (!response.ok) throw new Error(`hypersafe.wasm: ${response.status} ${response.statusText}`);
  return loadCore(await response.arrayBuffer());
}

/** The download starts at once. If it has failed by the time of a request, it is tried again. */
let loading = download().catch(() => undefined);
const send = (message: FromWorker): void => postMessage(message);

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  let core: Core | undefined;
  try {
    core = (await loading) ?? (await download());
    loading = Promise.resolve(core);
    send({ reply: core.ask(data.command, data.request, send), isSpent: core.bytes() > mostIdleBytes });
  } catch (error) {
    send({ reply: failed(core ? "crash" : "download", String(error)), isSpent: core !== undefined });
  }
});
