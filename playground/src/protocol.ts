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
  check: Inputs & { deadEnds: DeadEnds; form: "html" | "json" };
  lint: Inputs;
  /** `property` counts from 1, and 0 is the model alone. Without it, the first that can be followed is. */
  simulate: Inputs & { property?: number; seed: number; moves: Move[]; filter: string };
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

interface Answers {
  read: object;
  /** `report` is what `check` writes with --html or --json. */
  check: { verdicts: Verdict[]; report: string };
  lint: { text: string };
  simulate: {
    text: string;
    turn: string;
    options: string[];
    hasMore: boolean;
    property: number;
    properties: { number: number; title: string }[];
  };
}

export interface Failure {
  kind: "input" | "memory" | "crash" | "stopped";
  text: string;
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

/** `finished` has a line for each property that was decided since the last call. */
export type OnProgress = (progress: Progress, finished: string[]) => void;

export interface ToWorker {
  command: Command;
  request: Requests[Command];
}

/** A worker that is spent has crashed, or holds much memory that only its end gives back. */
export type FromWorker = { progress: Progress; finished: string[] } | { reply: Reply<Command>; isSpent: boolean };

export function failed(kind: Failure["kind"], text = ""): Reply<never> {
  return { marks: [], warnings: "", failure: { kind, text } };
}
