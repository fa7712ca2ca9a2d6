import { CoreWorker } from "./core_worker";
import { part } from "./dom";
import type { Command, Mark, Progress, Reply, Requests } from "./protocol";
import { translated } from "./translation";
import { language, words } from "./words";

/** Quick answers come without a flash of the progress bar. */
const quietMilliseconds = 200;

/** Runs what the user asked for, with its progress and the Stop button. */
export class Runner {
  /** Of the last request. */
  progress?: Progress;
  finished: string[] = [];
  readonly #core = new CoreWorker();
  readonly #onMarks: (marks: Mark[]) => void;
  #latest = 0;

  constructor(onMarks: (marks: Mark[]) => void) {
    this.#onMarks = onMarks;
    part("stop").onclick = () => this.#core.stop();
  }

  /** Gives nothing if another request or `cancel` came first. After `onEarly`, the work goes on without a progress bar. */
  async run<C extends Command>(
    command: C,
    request: Requests[C],
    onEarly?: (reply: Reply<"check">) => void,
  ): Promise<Reply<C> | undefined> {
    const own = ++this.#latest;
    const started = performance.now();
    this.progress = undefined;
    this.finished = [];
    part<HTMLButtonElement>("stop").disabled = false;
    const clock = setInterval(() => this.#showProgress(performance.now() - started), quietMilliseconds);
    const reply = await this.#core.ask(command, request, (news) => {
      if ("early" in news) {
        clearInterval(clock);
        this.#rest();
        return onEarly?.(news.early);
      }
      this.progress = news.progress;
      this.finished.push(...news.finished);
    });
    clearInterval(clock);
    if (own !== this.#latest) return undefined;
    this.#rest();
    this.#onMarks(reply.marks);
    return reply;
  }

  cancel(): void {
    this.#latest++;
    this.#core.stop();
    this.#rest();
  }

  #rest(): void {
    part<HTMLButtonElement>("stop").disabled = true;
    part("progress").hidden = true;
  }

  #showProgress(milliseconds: number): void {
    const seconds = Math.round(milliseconds / 1000);
    const now = this.progress;
    part("progress").hidden = false;
    part("progress-text").textContent = now
      ? words.progress(translated(now.title), seconds, now.depth, now.states.toLocaleString(language))
      : words.working;
  }
}
