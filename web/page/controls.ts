// The program's own controls. Each is made once, and then kept up to date.

import { chart } from "./charts.ts";
import { fill, find, icon, make, rail, say } from "./dom.ts";
import { on, send } from "./engine.ts";
import type { Widget } from "./protocol.ts";

type Of<Kind> = Extract<Widget, { kind: Kind }>;
type Made<Kind> = [HTMLElement, (widget: Of<Kind>) => void];

let isBusy = false;

function setting({ label, caption }: Widget, input: HTMLElement, ...more: HTMLElement[]): HTMLElement {
  const row = make("label", { className: "row" }, make("span", {}, label), input);
  return make("div", { className: "setting" }, row, ...more, make("small", {}, caption));
}

const makers: { [Kind in Widget["kind"]]: (widget: Of<Kind>, place: number) => Made<Kind> } = {
  chart,
  slider(widget) {
    const [min, max, step] = widget.range.map(String) as [string, string, string];
    const slide = (value: number): void => {
      if (Number.isFinite(value)) send({ kind: "slide", name: widget.label, value });
    };
    const field = make("input", { type: "number", step: "any", onchange: () => slide(field.valueAsNumber) });
    const range = make("input", { type: "range", min, max, step, ariaLabel: widget.label });
    const show = rail(range, slide);
    return [
      setting(widget, field, range),
      ({ value }) => {
        show(value);
        fill(field, String(value));
      },
    ];
  },
  switch(widget) {
    const box = make("input", { type: "checkbox", role: "switch" });
    box.onchange = () => send({ kind: "switch", name: widget.label, on: box.checked });
    return [setting(widget, box), ({ isOn }) => Object.assign(box, { checked: isOn })];
  },
  chooser(widget) {
    const menu = make("select", {}, ...widget.choices.map((choice) => new Option(choice)));
    menu.onchange = () => send({ kind: "choose", name: widget.label, choice: menu.selectedIndex });
    let shown: number | null | undefined;
    return [
      setting(widget, menu),
      ({ chosen }) => {
        // Setting it again would disturb a menu that is open.
        if (chosen !== shown) menu.selectedIndex = chosen ?? -1;
        shown = chosen;
      },
    ];
  },
  button({ label, caption, isForever }) {
    const button = make(
      "button",
      { className: "press", title: caption },
      label,
      ...(isForever ? [icon("forever")] : []),
    );
    button.onclick = () =>
      send({ kind: isBusy && button.ariaPressed === "true" ? "breakOff" : "press", label });
    return [button, ({ isOn }) => button.setAttribute("aria-pressed", String(isOn))];
  },
  key({ label, caption, action }) {
    const onclick = (): void => send({ kind: "key", key: label });
    const cap = make("kbd", {}, label === " " ? "space" : label);
    return [
      make("button", { className: "key", onclick }, cap, make("small", {}, caption || action)),
      () => {},
    ];
  },
  monitor({ label, caption }) {
    const value = make("b");
    return [
      make("div", { className: "row monitor", title: caption }, make("span", {}, label), value),
      ({ text, detail }) => {
        say(value, text);
        value.title = detail;
      },
    ];
  },
};

/** All that a control's elements are made from. */
function shape(widget: Widget): unknown {
  const parts: Partial<Record<string, unknown>> = widget;
  const curves = widget.kind === "chart" && widget.drawing?.curves.map(({ name, color }) => [name, color]);
  return [
    curves,
    ...["kind", "label", "caption", "range", "choices", "isForever", "action"].map((name) => parts[name]),
  ];
}

let shown: { shape: string; element: HTMLElement; update: (widget: never) => void }[] = [];
let keys: string[] = [];

on("busy", (event) => {
  isBusy = event.isBusy;
});

on("board", ({ widgets }) => {
  const panel = find("controls");
  for (const { element } of shown.splice(widgets.length)) element.remove();
  shown = widgets.map((widget, place) => {
    let control = shown[place];
    const wanted = JSON.stringify(shape(widget));
    if (control?.shape !== wanted) {
      const [element, update] = makers[widget.kind](widget as never, place);
      if (control) control.element.replaceWith(element);
      else panel.append(element);
      control = { shape: wanted, element, update };
    }
    control.update(widget as never);
    return control;
  });
  keys = widgets.filter(({ kind }) => kind === "key").map(({ label }) => label);
});

/** Tells whether the program has that key. */
export function pressKey({ key }: KeyboardEvent): boolean {
  const name = key.startsWith("Arrow") ? key.slice("Arrow".length).toLowerCase() : key;
  const declared = keys.find((each) => each === name || (each === "space" && key === " "));
  if (declared !== undefined) send({ kind: "key", key: declared });
  return declared !== undefined;
}
