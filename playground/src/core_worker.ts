import { type Command, type FromWorker, failed, type News, type Reply, type Requests } from "./protocol";

/** A browser closes a tab that takes much of a small device's memory. Only some browsers say how much there is. */
function memoryLimit(): number {
  const smallDevice = matchMedia("(pointer: coarse)").matches ? 2 : 4;
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? smallDevice;
  return Math.min(gigabytes / 4, 1) * 2 ** 30;
}

/** The core in a worker, which takes one request at a time. A new request stops the one before. */
export class CoreWorker {
  #worker = this.#start();
  #pending?: { resolve(reply: Reply<Command>): void; onNews?: (news: News) => void };

  ask<C extends Command>(command: C, request: Requests[C], onNews?: (news: News) => void): Promise<Reply<C>> {
    this.stop();
    this.#worker ??= this.#start();
    this.#worker?.postMessage({ command, request: { ...request, memory: memoryLimit() } });
    return new Promise<Reply<Command>>((resolve) => {
      this.#pending = { resolve, onNews };
    }) as Promise<Reply<C>>;
  }

  /** A busy worker reads no message, so it can only be replaced. */
  stop(): void {
    if (this.#pending) this.#finish(failed("stopped"), true);
  }

  #finish(reply: Reply<Command>, isSpent: boolean): void {
    if (isSpent) {
      this.#worker?.terminate();
      this.#worker = this.#start();
    }
    this.#pending?.resolve(reply);
    this.#pending = undefined;
  }

  #start(): Worker | undefined {
    const worker = new Worker("worker.js", { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
      if (worker !== this.#worker) return;
      if ("reply" in data) this.#finish(data.reply, data.isSpent);
      else this.#pending?.onNews?.(data);
    });
    // Its script did not load. The next request tries again.
    worker.addEventListener("error", (event) => {
      if (worker !== this.#worker) return;
      this.#worker = undefined;
      this.#finish(failed("download", event.message ?? "worker.js"), false);
    });
    return worker;
  }
}
