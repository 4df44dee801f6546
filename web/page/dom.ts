// Elements are made from text nodes and never from HTML, so that a stranger's model stays text.

/** A pointer that moves fewer points than this is a press. */
export const SLACK = 6;

export function find<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no ${id}`);
  return found as Found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Node[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function icon(name: string): SVGElement {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#icon-${name}` }));
}

export function iconButton(name: string, label: string, onclick: () => void): HTMLButtonElement {
  return make("button", { className: "quiet", title: label, ariaLabel: label, onclick }, icon(name));
}

/** Leaves the same text alone, so that a selection lasts and a screen reader does not repeat it. */
export function say(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows a value in a field, unless the user is typing there. */
export function fill(field: HTMLInputElement, value: string): void {
  if (document.activeElement !== field) field.value = value;
}

export const css = (color: [number, number, number]): string => `rgb(${color.join(" ")})`;

/** Code stands between backticks. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((part, place) => (place % 2 === 1 ? make("code", {}, part) : part));
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function notify(text: string): void {
  say(find("notice-text"), text);
  find("notice").hidden = false;
}

/** A slider that the run moves too, except while it is held or has only just been moved. */
export function rail(input: HTMLInputElement, moved: (value: number) => void): (value: number) => void {
  let shown = 0;
  let timer: number | undefined;
  const color = (): void => {
    const share = (input.valueAsNumber - Number(input.min)) / (Number(input.max) - Number(input.min));
    input.style.setProperty("--share", `${100 * (Number.isFinite(share) ? share : 1)}%`);
  };
  const show = (value: number): void => {
    shown = value;
    if (timer === undefined) input.valueAsNumber = value;
    color();
  };
  const move = (): void => {
    clearTimeout(timer);
    timer = window.setTimeout(() => {
      timer = undefined;
      show(shown);
    }, 500);
    color();
    moved(input.valueAsNumber);
  };
  // A browser moves the slider as soon as a finger lands on it. That counts only if the finger then lifts or goes
  // sideways, since otherwise it is scrolling.
  let touch: { x: number; y: number; value?: number } | undefined;
  const takeTouch = (): void => {
    const value = touch?.value;
    touch = undefined;
    if (value === undefined) return;
    input.valueAsNumber = value;
    move();
  };
  input.onpointerdown = ({ pointerType, x, y }): void => {
    touch = pointerType === "touch" ? { x, y } : undefined;
  };
  input.onpointermove = ({ x, y }) =>
    touch && Math.abs(x - touch.x) > Math.max(SLACK, Math.abs(y - touch.y)) && takeTouch();
  input.onpointerup = ({ y }) => touch && Math.abs(y - touch.y) <= SLACK && takeTouch();
  input.addEventListener("touchend", () => setTimeout(() => (touch = undefined)));
  input.oninput = (): void => {
    if (!touch) move();
    else [touch.value, input.valueAsNumber] = [input.valueAsNumber, shown];
  };
  return show;
}
