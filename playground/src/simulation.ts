import type { Workbench } from "./checking";
import { button, element } from "./dom";
import type { Move, Reply, Requests } from "./protocol";
import { saying, words } from "./words";
import { specOf } from "./work";

type Request = Requests["simulate"];
type Answer = NonNullable<Reply<"simulate">["answer"]>;

const freshStart = (): Pick<Request, "seed" | "moves" | "filter"> => ({
  seed: Math.floor(Math.random() * 2 ** 32),
  moves: [],
  filter: "",
});

function propertyChooser(answer: Answer, choose: (property: number) => void): HTMLElement {
  const select = element(
    "select",
    { onchange: () => choose(Number(select.value)) },
    saying(element("option", { value: "0" }), "modelAlone"),
    ...answer.properties.map(({ number, title }) => element("option", { value: String(number) }, title)),
  );
  select.value = String(answer.property);
  return element("label", { hidden: answer.properties.length === 0 }, saying(element("span"), "follow"), " ", select);
}

/** The core keeps nothing, so each request has all moves. `last` is shown again if this one has a bad filter. */
async function step(bench: Workbench, request: Request, last?: Answer): Promise<void> {
  const reply = await bench.runner.run("simulate", request);
  if (!reply) return;
  const isBadFilter = reply.failure?.kind === "input" && request.filter !== "";
  const answer = isBadFilter && last ? { ...last, options: [], hasMore: false } : reply.answer;
  if (!answer) return bench.output.showFailure(reply);

  const go = (change: Partial<Request>): Promise<void> => step(bench, { ...request, filter: "", ...change }, answer);
  const take = (move: Move): Promise<void> => go({ moves: [...request.moves, move] });
  const random = saying(
    button("", () => take("random")),
    "random",
  );
  const back = saying(
    button("", () => go({ moves: request.moves.slice(0, -1) })),
    "back",
  );
  const restart = saying(
    button("", () => go(freshStart())),
    "restart",
  );
  random.disabled = answer.options.length === 0 && request.filter === "";
  back.disabled = request.moves.length === 0;
  const filter = element("input", { value: request.filter, placeholder: words.narrow, ariaLabel: words.narrow });
  filter.onchange = () => go({ filter: filter.value.trim() });
  filter.hidden = !answer.hasMore && request.filter === "";
  const options = answer.options.map((text, option) => button(text, () => take({ filter: request.filter, option })));
  const remark = answer.hasMore ? "more" : options.length > 0 ? undefined : request.filter ? "noneFits" : "deadEnd";
  const chooser = propertyChooser(answer, (property) => go({ ...freshStart(), property }));
  const table = element("pre", { className: "run", hidden: answer.text === "" }, answer.text);
  const hadFocus = document.activeElement?.closest("#content") !== null;
  bench.output.show([
    element("div", { className: "bar" }, random, back, restart, chooser),
    table,
    element("h3", {}, words.choose(answer.turn)),
    filter,
    element("div", { className: "options" }, ...options),
    reply.failure?.text ?? (remark ? saying(element("p", { className: "quiet" }), remark) : ""),
  ]);
  table.scrollTop = table.scrollHeight;
  if (hadFocus) (request.moves.at(-1) === "random" ? random : options[0])?.focus({ preventScroll: true });
}

/** It keeps to the text as it is now. */
export function simulate(bench: Workbench): Promise<void> {
  const { files } = bench;
  const spec = specOf(files.work);
  return step(bench, structuredClone({ models: spec ? files.models : [files.shownModel], spec, ...freshStart() }));
}
