// What passes between the page and src/browser/, which gives it its meaning.

import type { ControlView, Inspection, Place, Readout, Tuning } from "./view.ts";

export type Pair = [number, number];
export type Bytes = Uint8Array<ArrayBuffer>;
/** A migrated text was stored by an older page, and runs even if its types show a mistake. */
export type Text = { name: string; text: string; isMigrated?: boolean };
export type ModelDocument = Tuning & { files: Text[] };

export type Gesture =
  | { kind: "room"; size: Pair; density: number }
  | { kind: "point"; at: Pair | null; down: boolean }
  | { kind: "pick"; at: Pair; patch: boolean }
  | { kind: "pan"; by: Pair }
  | { kind: "zoom"; factor: number; at: Pair }
  | { kind: "fit" | "follow" };

export type Order =
  | { kind: "show" | "sync" | "receive" | "forget" | "apply" | "step" | "back" | "stop" }
  | { kind: "closeWhy" | "closeInspector" | "dismiss" }
  | { kind: "work"; time: number }
  | { kind: "open"; document: ModelDocument; ticket: string }
  | { kind: "file" | "data" | "savePicture"; name: string }
  | { kind: "write"; file: number; text: string; typed: number }
  | { kind: "line"; line: string }
  | { kind: "press" | "breakOff"; label: string }
  | { kind: "key"; key: string }
  | { kind: "slide"; name: string; value: number }
  | { kind: "switch"; name: string; on: boolean }
  | { kind: "fill"; name: string; text: string }
  | { kind: "choose"; name: string; choice: number }
  | { kind: "pause"; on: boolean }
  | { kind: "goTo"; moment: number }
  | { kind: "goToStep"; place: number; share: number }
  | { kind: "pace"; pace: number | null }
  | { kind: "restart"; seed: string }
  | { kind: "note"; text: string }
  | { kind: "view"; gesture: Gesture }
  | { kind: "why"; variable: string | null }
  | { kind: "edit"; variable: string; code: string }
  | { kind: "pointAtChart"; place: number; share: number | null }
  | { kind: "saveChart"; place: number };

export type Alert = { title: string; text: string; place: Place | null };
export type Entry = { tone: string; text: string };

export type Board = {
  kind: "board";
  tuning: Tuning;
  ticks: number;
  timeline: { first: number; present: number; last: number };
  isPaused: boolean;
  isApplied: boolean;
  hasEnded: boolean;
  controls: ControlView[];
  /** With the place of its chart among the controls. */
  readout: [number, Readout] | null;
  inspection: Inspection | null;
  alert: Alert | null;
};

export type Explanation = {
  title: string;
  moment: number;
  lines: { place: Place | null; depth: number; code: string; detail: string }[];
  remark: string | null;
};

export type Ring = { at: Pair; radius: number; tone: "found" | "chosen" | "inspected" | "patch" | "blamed" };

export type Event =
  | Board
  | { kind: "picture"; size: Pair; density: number; rings: Ring[]; follows: boolean; readsMouse: boolean }
  | { kind: "transcript"; entries: Entry[] }
  | { kind: "why"; answer: Explanation | null }
  | { kind: "opened"; ticket: string | null; file: string | null; document: ModelDocument }
  | { kind: "rewritten"; before: Text[]; files: Text[]; typed: number }
  | { kind: "data"; name: string; isGiven: boolean }
  | { kind: "synced" }
  | { kind: "download"; name: string }
  | { kind: "due"; wait: number | null }
  // These are the worker's own.
  | { kind: "busy"; isBusy: boolean }
  | { kind: "crash"; cause: string };

export type Parcel<Content> = { content: Content; bytes: Bytes };
/** "ready" tells that the last picture is on the screen. */
export type ToWorker = WebAssembly.Module | Parcel<Order> | "ready";

export type Color = [from: number, to: number, role: string];

export type Mend = { title: string; edits: { from: number; to: number; insert: string }[] };
export type Problem = { range: Pair; severity: "error" | "warning"; message: string; mends: Mend[] };

export type Analysis = {
  colors: Color[];
  problems: Problem[];
  about: { text: string; isItem: boolean }[];
  aboutLines: number;
};

export type Word = { name: string; form: string; explanation: string; code: string };

/** The editor's questions, each with its answer. */
export type Questions = {
  models: [object, { models: (Text & { summary: string })[]; blank: string }];
  data: [{ name: string }, null];
  forget: [object, null];
  read: [{ files: Text[]; shown: number }, Analysis];
  complete: [{ at: number }, { range: Pair; offers: { label: string; detail: string }[] }];
  hover: [{ at: number }, { range: Pair; form: string; explanation: string; code: string } | null];
  indent: [{ at: number }, number];
  call: [{ at: number }, { name: string; inputs: string[]; due: number } | null];
  line: [{ line: string }, { start: number; words: string[]; hint: string | null; awaited: string | null }];
  upgrade: [{ files: Text[] }, Text[]];
  colors: [{ text: string }, Color[]];
  continue: [{ program: string; listings: string[] }, string];
  example: [{ code: string }, string];
  words: [{ prefix: string }, Word[]];
};
