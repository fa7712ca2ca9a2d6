import type { Workbench } from "./checking";
import { button, element } from "./dom";
import type { Move, Reply, Requests } from "./protocol";
import { translated } from "./translation";
import { words } from "./words";
import { specOf } from "./work";

type Request = Requests["simulate"];
type Answer = NonNullable<Reply<"simulate">["answer"]>;

const freshStart = (): Pick<Request, "seed" | "moves" | "filter"> => ({
  seed: Math.floor(Math.random() * 2 ** 32),
  moves: [],
  filter: "",
});

function propertyChooser(answer: Answer, shown: string, choose: (property: number) => void): HTMLElement {
  const select = element(
    "select",
    { onchange: () => choose(Number(select.value)) },
    element("option", { value: "0" }, words.modelAlone(shown)),
    ...answer.properties.map(({ number, title }) => element("option", { value: String(number) }, translated(title))),
  );
  select.value = String(answer.property);
  return element("label", { hidden: answer.properties.length === 0 }, words.follow, " ", select);
}

function controlsOf(bench: Workbench, request: Request, answer: Answer, badFilter?: string): (Node | string)[] {
  const go = (change: Partial<Request>): Promise<void> => step(bench, { ...request, filter: "", ...change }, answer);
  const take = (move: Move): Promise<void> => go({ moves: [...request.moves, move] });
  const random = Object.assign(
    button(words.random, () => take("random")),
    { id: "random", disabled: answer.fault !== "" || (answer.options.length === 0 && request.filter === "") },
  );
  const back = button(words.back, () => go({ moves: request.moves.slice(0, -1) }));
  back.disabled = request.moves.length === 0;
  const restart = button(words.restart, () => go(freshStart()));
  const filter = element("input", { value: request.filter, placeholder: words.narrow, ariaLabel: words.narrow });
  filter.onchange = () => go({ filter: filter.value.trim() });
  filter.hidden = !answer.hasMore && request.filter === "";
  const options = answer.options.map((text, option) => button(text, () => take({ filter: request.filter, option })));
  const remark = answer.hasMore
    ? words.more
    : options.length > 0
      ? ""
      : request.filter
        ? words.noneFits
        : words.deadEnd;
  const shown = request.models[request.shown]?.name ?? "";
  const chooser = propertyChooser(answer, shown, (property) => go({ ...freshStart(), property }));
  const run = [
    element("div", { className: "bar" }, random, back, restart, chooser),
    element("pre", { className: "run", hidden: answer.text === "" }, translated(answer.text)),
  ];
  if (answer.fault)
    return [...run, element("p", { className: "bad" }, words.stepFaults), element("pre", {}, translated(answer.fault))];
  return [
    ...run,
    element("h3", {}, words.choose(translated(answer.turn))),
    filter,
    element("div", { className: "options" }, ...options),
    element("p", { className: "quiet" }, badFilter ? translated(badFilter) : remark),
  ];
}

/** The core keeps nothing, so each request has all moves. `last` is shown again if this one has a bad filter. */
async function step(bench: Workbench, request: Request, last?: Answer): Promise<void> {
  const reply = await bench.runner.run("simulate", request);
  if (!reply) return;
  const isBadFilter = reply.failure?.kind === "input" && request.filter !== "";
  const answer = isBadFilter && last ? { ...last, options: [], hasMore: false } : reply.answer;
  if (!answer) return bench.output.showFailure(reply);
  const hadFocus = document.activeElement?.closest("#content") !== null;
  bench.output.show(() => ({ content: controlsOf(bench, request, answer, reply.failure?.text) }));
  for (const table of document.querySelectorAll(".run")) table.scrollTop = table.scrollHeight;
  const next = request.moves.at(-1) === "random" ? "#random" : ".options button";
  if (hadFocus) document.querySelector<HTMLElement>(next)?.focus({ preventScroll: true });
}

/** It keeps to the text as it is now. With several models, it starts with the shown one alone. */
export function simulate(bench: Workbench): Promise<void> {
  const { files } = bench;
  const spec = specOf(files.work);
  const models = spec ? files.models : [files.shownModel];
  const property = models.length > 1 ? 0 : undefined;
  const shown = models.indexOf(files.shownModel);
  return step(bench, structuredClone({ models, spec, shown, property, ...freshStart() }));
}
