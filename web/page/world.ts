// The picture of the world, and pointers and keys on it.

import { pressKey } from "./controls.ts";
import { find, SLACK } from "./dom.ts";
import { on, onBeginning, send } from "./engine.ts";
import type { Gesture, Pair, Ring } from "./protocol.ts";

const TONES: Record<Ring["tone"], string> = {
  found: "#60e8b0",
  chosen: "#60e8b0",
  inspected: "#ffd054",
  patch: "#ffd054",
  blamed: "#ff7a70",
};
/** Painting costs by the pixel, so a vast and dense screen gets fewer than it has. */
const MOST_PIXELS = 1_500_000;

const room = find("room");
const canvas = find<HTMLCanvasElement>("world");
const context = canvas.getContext("2d", { alpha: false });
const pointers = new Map<number, Pair>();
let density = 1;
let readsMouse = false;
let travel = 0;
let isProgramsDrag = false;

const view = (gesture: Gesture): void => send({ kind: "view", gesture });
const middle = (): Pair => [canvas.width / 2, canvas.height / 2];
const zoom = (factor: number, at: Pair = middle()): void => view({ kind: "zoom", factor, at });
const pixel = (event: MouseEvent): Pair => [event.offsetX * density, event.offsetY * density];
const distance = (from: Pair, to: Pair): number => Math.hypot(from[0] - to[0], from[1] - to[1]);

function measure(): void {
  const { clientWidth: width, clientHeight: height } = room;
  if (width === 0 || height === 0) return;
  const density = Math.max(1, Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height))));
  view({ kind: "room", size: [Math.floor(width * density), Math.floor(height * density)], density });
}
new ResizeObserver(measure).observe(room);
onBeginning(measure);

on("picture", (picture, bytes) => {
  ({ density, readsMouse } = picture);
  const [width, height] = picture.size;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.style.width = `${width / density}px`;
  find("follow").ariaPressed = String(picture.follows);
  if (!context) return;
  context.putImageData(new ImageData(new Uint8ClampedArray(bytes.buffer), width, height), 0, 0);
  for (const { at, radius, tone } of picture.rings) {
    context.beginPath();
    if (tone === "patch") context.rect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius);
    else context.arc(...at, radius, 0, 2 * Math.PI);
    const weight = (tone === "found" ? 1 : 2.5) * density;
    Object.assign(context, { lineWidth: 2 * weight, strokeStyle: "#0009" }).stroke();
    Object.assign(context, { lineWidth: weight, strokeStyle: TONES[tone] }).stroke();
  }
});

// The first button is the program's while it reads the mouse. The others always pick and pan.
canvas.onpointerdown = (event): void => {
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, pixel(event));
  travel = pointers.size > 1 ? Number.POSITIVE_INFINITY : 0;
  isProgramsDrag = readsMouse && event.button === 0 && pointers.size === 1;
  view({ kind: "point", at: pixel(event), down: isProgramsDrag });
};

canvas.onpointermove = (event): void => {
  const [from, to] = [pointers.get(event.pointerId), pixel(event)];
  view({ kind: "point", at: to, down: isProgramsDrag });
  if (!from || isProgramsDrag) return;
  pointers.set(event.pointerId, to);
  travel += distance(from, to) / density;
  const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  if (other) zoom(Math.max(1, distance(to, other)) / Math.max(1, distance(from, other)), other);
  else if (travel > SLACK) view({ kind: "pan", by: [to[0] - from[0], to[1] - from[1]] });
};

canvas.onpointerup = canvas.onpointercancel = (event): void => {
  const isPress = pointers.delete(event.pointerId) && travel <= SLACK && event.type === "pointerup";
  if (isPress && !isProgramsDrag) view({ kind: "pick", at: pixel(event), patch: event.shiftKey });
  isProgramsDrag = false;
  view({ kind: "point", at: pixel(event), down: false });
};

canvas.onpointerleave = () => view({ kind: "point", at: null, down: false });
canvas.oncontextmenu = (event) => event.preventDefault();
canvas.onwheel = (event): void => {
  event.preventDefault();
  zoom(Math.exp(-Math.max(-200, Math.min(200, event.deltaY)) / 300), pixel(event));
};

canvas.onkeydown = (event): void => {
  const pan = (right: number, down: number) => () =>
    view({ kind: "pan", by: [right * 30 * density, down * 30 * density] });
  const action: (() => void) | undefined = {
    ArrowLeft: pan(1, 0),
    ArrowRight: pan(-1, 0),
    ArrowUp: pan(0, 1),
    ArrowDown: pan(0, -1),
    "+": () => zoom(1.5),
    "-": () => zoom(1 / 1.5),
    Home: () => view({ kind: "fit" }),
    Enter: () => view({ kind: "pick", at: middle(), patch: event.shiftKey }),
    " ": () => find("pause").dataset.state !== "ended" && find("pause").click(),
  }[event.key];
  if (event.ctrlKey || event.metaKey) return;
  if (pressKey(event)) event.preventDefault();
  else if (action) {
    event.preventDefault();
    action();
  }
};

const FIELDS = "textarea, [contenteditable], dialog *, input:not([type=range], [type=checkbox])";

// The program's keys work wherever the focus is, except in a field.
addEventListener("keydown", (event) => {
  const isFree = !event.defaultPrevented && event.target instanceof Element && !event.target.matches(FIELDS);
  if (isFree && !event.ctrlKey && !event.metaKey && room.clientWidth > 0 && pressKey(event))
    event.preventDefault();
});

find("zoom-in").onclick = () => zoom(1.5);
find("zoom-out").onclick = () => zoom(1 / 1.5);
find("fit").onclick = () => view({ kind: "fit" });
find("follow").onclick = () => view({ kind: "follow" });
