// What the page and the core say to each other. The other side is src/playground/ in the C++ sources.

export interface TextFile {
  name: string;
  text: string;
}

export const deadEndReadings = ["compare", "ignore", "stutter"] as const;
export type DeadEnds = (typeof deadEndReadings)[number];

interface Inputs {
  models: TextFile[];
  /** Without one, the model's own specs count. */
  spec?: TextFile;
  /** In bytes. */
  memory?: number;
}

/** One of the options that `filter` leaves, or else the rest of the round at random. */
export type Move = { filter: string; option: number } | "random";

export interface Requests {
  read: Inputs;
  /** "graphs" is HTML with graphs. The models' own specs are checked after the spec, unless it is `specOnly`. */
  check: Inputs & { deadEnds: DeadEnds; form: "graphs" | "html" | "json"; specOnly?: boolean };
  /** Compares the meanings of two formulas. The model only declares their names. */
  compare: Inputs & { solution: TextFile };
  /** Looks for a run of the first model that no run of the second matches, in the sense of the spec. */
  unmatched: Inputs;
  lint: Inputs;
  /** `property` counts from 1, and 0 is the `shown` model alone. Without it, the first that can be followed is. */
  simulate: Inputs & { shown: number; property?: number; seed: number; moves: Move[]; filter: string };
}

export type Command = keyof Requests;
export type Verdict = "holds" | "violated" | "unknown";

/** The line and the column count from 1; the column and the length are in code points. */
export interface Mark {
  severity: "error" | "warning" | "info";
  message: string;
  file: string;
  line: number;
  column: number;
  length: number;
}

/**
 * How the spec relates to the solution:
 * - `equivalent`: they hold on the same sets of runs, by a proof.
 * - `alike`: no proof is possible, but they agree on thousands of sets.
 * - `allowsMore`, `allowsLess`: the spec holds on the runs in the report and the solution does not, or the reverse.
 * - `undecided`: the spec can fault, or a search ran out of memory.
 * - `unsupported`: the spec has several formulas, too many quantifiers, secrets or trajectories.
 */
export type Relation = "equivalent" | "alike" | "allowsMore" | "allowsLess" | "undecided" | "unsupported";

export interface Answers {
  read: object;
  /** `report` is what `check` writes with --html or --json. With nothing to check, it is a page about the model. */
  check: { verdicts: Verdict[]; report: string };
  compare: { relation: Relation; report?: string };
  unmatched: { verdict: Verdict; report: string };
  lint: { text: string };
  simulate: {
    text: string;
    turn: string;
    options: string[];
    hasMore: boolean;
    /** It is empty unless the next step faults. */
    fault: string;
    property: number;
    properties: { number: number; title: string }[];
  };
}

export interface Failure {
  kind: "input" | "fault" | "memory" | "crash" | "download" | "stopped";
  text: string;
  /** A fault has a page. */
  report?: string;
}

export type Reply<C extends Command> = { marks: Mark[]; warnings: string } & (
  | { answer: Answers[C]; failure?: undefined }
  | { answer?: undefined; failure: Failure }
);

/** Of the property that is being checked, one of `total`. */
export interface Progress {
  title: string;
  total: number;
  depth: number;
  states: number;
}

/**
 * What the core says before its reply. `finished` has a line for each property that was decided since the last news.
 * `early` is the reply without its graphs, which may take seconds more.
 */
export type News = { progress: Progress; finished: string[] } | { early: Reply<"check"> };

export interface ToWorker {
  command: Command;
  request: Requests[Command];
}

/** A worker that is spent has crashed, or holds much memory that only its end gives back. */
export type FromWorker = News | { reply: Reply<Command>; isSpent: boolean };

export function failed(kind: Failure["kind"], text = ""): Reply<never> {
  return { marks: [], warnings: "", failure: { kind, text } };
}
