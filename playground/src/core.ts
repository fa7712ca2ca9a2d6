import { instance } from "@viz-js/viz";
import load from "emscripten-loader";
import type { Command, News, Reply, Requests } from "./protocol";

/** The checker, compiled to WebAssembly. A call blocks its thread until it has the reply. */
export interface Core {
  ask<C extends Command>(command: C, request: Requests[C], onNews?: (news: News) => void): Reply<C>;
  bytes(): number;
}

/** This Graphviz cannot measure text, but it has tables of widths. Few sans-serif fonts are wider than this one. */
const withKnownFont = (graph: string): string => graph.replaceAll('fontname="sans-serif"', 'fontname="DejaVu Sans"');

export async function loadCore(wasmBinary: ArrayBuffer): Promise<Core> {
  const graphviz = await instance();
  let pending = "";
  let receive: (message: string) => void;
  const module = await load({
    wasmBinary,
    takeRequest: () => pending,
    send: (message) => receive(message),
    layOut: (graph) => graphviz.render(withKnownFont(graph), { format: "svg" }).output ?? "",
  });
  return {
    ask(command, request, onNews) {
      let reply: Reply<typeof command> | undefined;
      // Half a surrogate pair is no character, and JSON's readers refuse one.
      pending = JSON.stringify({ command, ...request }, (_, value) =>
        typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value,
      );
      receive = (text) => {
        const message = JSON.parse(text);
        if (message.progress || message.early) onNews?.(message);
        else reply = message;
      };
      module._answer_request();
      if (!reply) throw new Error("the core gave no reply");
      return reply;
    },
    bytes: () => module.HEAPU8.length,
  };
}
