// What Go's wasm_exec.js, which the build adds, and ../wasm define in the worker.

export {};

declare global {
  class Go {
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  }
  function gridflood(
    request: string,
    progress: (task: string, share: number) => void,
    done: (reply: string, layers: Record<string, Uint8Array<ArrayBuffer>>) => void,
  ): void;
}
