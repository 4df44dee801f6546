// The page's two ways to the library: questions to the editor's analysis, and orders to the worker.

import code from "virtual:module";
import { instantiate } from "./core.ts";
import { fromCode, unpack } from "./packing.ts";
import type { Bytes, Event, Order, Parcel, Questions, ToWorker } from "./protocol.ts";
import ModelWorker from "./worker.ts?worker&inline";

const module = await WebAssembly.compile(await unpack(fromCode(code)).arrayBuffer());
const newCore = () => instantiate(module, () => false);
let core = await newCore();

/** Null if the text is too much for the analysis, which then begins again. */
export function askWithBytes<Kind extends keyof Questions>(
  kind: Kind,
  question: Questions[Kind][0],
  bytes?: Bytes,
): Parcel<Questions[Kind][1]> | null {
  try {
    core.put({ kind, ...question }, bytes);
    core.exports.ask_editor();
    return core.take<Questions[Kind][1]>()[0] ?? null;
  } catch (error) {
    console.error(core.panic ?? error);
    void newCore().then((fresh) => {
      core = fresh;
    });
    return null;
  }
}

export function ask<Kind extends keyof Questions>(
  kind: Kind,
  question: Questions[Kind][0],
  bytes?: Bytes,
): Questions[Kind][1] | null {
  return askWithBytes(kind, question, bytes)?.content ?? null;
}

type Listener<Kind> = (event: Extract<Event, { kind: Kind }>, bytes: Bytes) => void;
const listeners: [Event["kind"], (event: never, bytes: Bytes) => void][] = [];
let worker: Worker | undefined;

export function on<Kind extends Event["kind"]>(kind: Kind, listener: Listener<Kind>): void {
  listeners.push([kind, listener]);
}

function post(message: ToWorker): void {
  worker?.postMessage(message);
}

export function send(content: Order, bytes: Bytes = new Uint8Array()): void {
  post({ content, bytes });
}

const beginnings: (() => void)[] = [];

/** For what a new worker has to be told. */
export function onBeginning(tell: () => void): void {
  beginnings.push(tell);
}

/** There is no worker after a crash. */
export function ensureWorker(): void {
  if (worker) return;
  worker = new ModelWorker();
  worker.onmessage = ({ data }: MessageEvent<Parcel<Event>[]>): void => {
    requestAnimationFrame(() => post("ready"));
    for (const { content, bytes } of data) {
      for (const [kind, listener] of listeners) if (kind === content.kind) listener(content as never, bytes);
    }
  };
  post(module);
  for (const tell of beginnings) tell();
}

export function hasWorker(): boolean {
  return worker !== undefined;
}

let isBusy = false;
/** One for each order to sync that has no answer yet. */
const waiting: (() => void)[] = [];

export const isWorkerBusy = (): boolean => isBusy;

/** Waits until the board shows all earlier orders, unless the worker is stuck or gone. */
export async function settle(): Promise<void> {
  if (!worker || isBusy) return;
  send({ kind: "sync" });
  await new Promise<void>((resolve) => waiting.push(resolve));
}

on("synced", () => waiting.shift()?.());

on("busy", (event) => {
  isBusy = event.isBusy;
  if (isBusy) for (const resolve of waiting) resolve();
});

on("crash", () => {
  worker?.terminate();
  [worker, isBusy] = [undefined, false];
  for (const resolve of waiting.splice(0)) resolve();
});
