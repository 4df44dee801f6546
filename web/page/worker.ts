// Runs the model. A page opened from a file has no shared memory, so the only way to hear a Stop in the middle
// of a round is to suspend WebAssembly. A browser that cannot do that ends a round at a deadline instead.

import { type Core, instantiate } from "./core.ts";
import type { Event, Order, Parcel, ToWorker } from "./protocol.ts";

/** Milliseconds of one call until the page is told, and until the deadline. */
const BUSY = 1500;
const DEADLINE = 8000;
/** Milliseconds of rounds between looks at the messages. */
const SLICE = 10;
const HALTING: Order["kind"][] = ["stop", "breakOff", "restart", "open"];
const OVERTAKEN: Order["kind"][] = ["goTo", "pointAtChart"];

const { Suspending, promising } = WebAssembly as {
  Suspending?: new (call: () => Promise<boolean>) => object;
  promising?: (call: () => void) => () => Promise<void>;
};

const inbox: Parcel<Order>[] = [];
const parcel = <Content>(content: Content): Parcel<Content> => ({ content, bytes: new Uint8Array() });
const loopback = new MessageChannel();
let began = 0;
let isBusy = false;
let isPageReady = true;
let wake = (): void => {};

function post(events: Parcel<Event>[]): void {
  postMessage(events, { transfer: events.map((event) => event.bytes.buffer) });
}

/** Lets messages in. A timer of 0 would take 4 ms. */
function takeMessages(): Promise<unknown> {
  return new Promise((resolve) => {
    loopback.port1.onmessage = resolve;
    loopback.port2.postMessage(null);
  });
}

function isToHalt(): boolean {
  const time = performance.now() - began;
  if (time > BUSY && !isBusy) {
    isBusy = true;
    post([parcel({ kind: "busy", isBusy })]);
  }
  if (!Suspending && time > DEADLINE) {
    const text = `this browser cannot wait more than ${DEADLINE / 1000} seconds for one round`;
    inbox.unshift(parcel({ kind: "stop" }), parcel({ kind: "note", text }));
  }
  return inbox.some(({ content }) => HALTING.includes(content.kind));
}

async function serve(core: Core): Promise<never> {
  const call = promising?.(core.exports.order_session) ?? core.exports.order_session;
  let wait: number | null = null;
  let showDue = 0;

  /** Tells whether the page was given anything. */
  async function obey({ content, bytes }: Parcel<Order>): Promise<boolean> {
    core.put(content, bytes);
    began = performance.now();
    await call();
    const events = core.take<Event>();
    const due = events.pop()?.content;
    wait = due?.kind === "due" ? due.wait : null;
    if (isBusy) events.push(parcel({ kind: "busy", isBusy: false }));
    isBusy = false;
    if (events.length > 0) post(events);
    return events.length > 0;
  }

  async function show(): Promise<void> {
    if (!(await obey(parcel({ kind: "show" })))) return;
    isPageReady = false;
    // A run that is short of time gives showing a fifth of it, or enough to be seen to move.
    const time = performance.now() - began;
    showDue = began + time + Math.min(4 * time, 100);
  }

  for (;;) {
    let isAnswerDue = false;
    for (let next = inbox.shift(); next; next = inbox.shift()) {
      // A pointer asks for moments and readouts faster than they can be given.
      if (OVERTAKEN.includes(next.content.kind) && inbox[0]?.content.kind === next.content.kind) continue;
      isAnswerDue ||= next.content.kind !== "view";
      await obey(next);
    }
    if (isAnswerDue) await show();
    await obey(parcel({ kind: "work", time: SLICE }));
    if (isPageReady && (wait !== 0 || performance.now() >= showDue)) await show();
    await (wait === 0 || inbox.length > 0 ? takeMessages() : rest(wait));
  }
}

async function rest(milliseconds: number | null): Promise<void> {
  const timer = milliseconds === null ? undefined : setTimeout(() => wake(), milliseconds);
  await new Promise<void>((resolve) => {
    wake = resolve;
  });
  clearTimeout(timer);
}

async function run(module: WebAssembly.Module): Promise<void> {
  let core: Core | undefined;
  try {
    core = await instantiate(
      module,
      Suspending ? new Suspending(() => takeMessages().then(isToHalt)) : isToHalt,
    );
    await serve(core);
  } catch (error) {
    // Rust traps without a panic only when it is refused memory.
    const cause = core?.panic
      ? `Starling has a fault of its own: ${core.panic}`
      : error instanceof WebAssembly.RuntimeError && error.message.includes("unreachable")
        ? "The program needed more memory than a page may have."
        : `The program needed more than this browser gives: ${error}`;
    post([parcel({ kind: "crash", cause })]);
  }
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data instanceof WebAssembly.Module) void run(data);
  else if (data === "ready") isPageReady = true;
  else inbox.push(data);
  wake();
};
