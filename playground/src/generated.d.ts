// The loader that Emscripten writes, as cmake/playground.cmake sets it up.
declare module "emscripten-loader" {
  interface Settings {
    wasmBinary: ArrayBuffer;
    takeRequest(): string;
    send(message: string): void;
    layOut(graph: string): string;
  }
  export default function load(settings: Settings): Promise<{ _answer_request(): void; HEAPU8: Uint8Array }>;
}

// What make/menu.ts gives.
declare module "menu" {
  const menu: import("./menu").Group[];
  export default menu;
}
