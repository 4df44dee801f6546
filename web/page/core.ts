// One instance of the WebAssembly module. src/lib.rs is the other side.

import type { Bytes, Parcel } from "./protocol.ts";

type Exports = {
  memory: WebAssembly.Memory;
  start(): void;
  room(which: number, length: number): number;
  ask_editor(): void;
  order_session(): void;
};

export type Core = {
  exports: Exports;
  /** Hands over the input of the next call. */
  put(content: object, bytes?: Bytes): void;
  /** What the calls since the last time have given. */
  take<Content>(): Parcel<Content>[];
  panic?: string;
};

export async function instantiate(module: WebAssembly.Module, breathe: object): Promise<Core> {
  const given: Parcel<unknown>[] = [];
  const at = (start: number, length: number): Bytes => new Uint8Array(exports.memory.buffer, start, length);
  const text = (start: number, length: number): string => new TextDecoder().decode(at(start, length));
  const page = {
    now: (): number => performance.now(),
    breathe: breathe as WebAssembly.ImportValue,
    emit(json: number, jsonLength: number, bytes: number, length: number): void {
      given.push({ content: JSON.parse(text(json, jsonLength)), bytes: at(bytes, length).slice() });
    },
    panicked(start: number, length: number): void {
      core.panic = text(start, length);
    },
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as Exports;
  const core: Core = {
    exports,
    put(content: object, bytes: Bytes = new Uint8Array()): void {
      // Half of a surrogate pair is no text to Rust.
      const json = JSON.stringify(content, (_, part) =>
        typeof part === "string" ? part.toWellFormed() : part,
      );
      for (const [which, input] of [new TextEncoder().encode(json), bytes].entries()) {
        at(exports.room(which, input.length), input.length).set(input);
      }
    },
    take: <Content>() => given.splice(0) as Parcel<Content>[],
  };
  exports.start();
  return core;
}
