// The program's own controls. Each is made once, and then kept up to date.

import { chart } from "./charts.ts";
import { fill, find, icon, make, rail, say } from "./dom.ts";
import { isWorkerBusy, on, send } from "./engine.ts";
import type { ControlView, Readout } from "./view.ts";

type Of<Kind> = Extract<ControlView, { kind: Kind }>;
type Made<Kind> = [HTMLElement, (widget: Of<Kind>, readout: Readout | null) => void];

function setting({ label, caption }: ControlView, input: HTMLElement, ...more: HTMLElement[]): HTMLElement {
  const row = make("label", { className: "row" }, make("span", {}, label), input);
  return make("div", { className: "setting" }, row, ...more, make("small", {}, caption));
}

const makers: { [Kind in ControlView["kind"]]: (widget: Of<Kind>, place: number) => Made<Kind> } = {
  chart,
  slider(widget) {
    const [min, max, step] = widget.range.map(String) as [string, string, string];
    const slide = (value: number): void => {
      if (Number.isFinite(value)) send({ kind: "slide", name: widget.label, value });
    };
    const field = make("input", { type: "number", step: "any", onchange: () => slide(field.valueAsNumber) });
    const range = make("input", { type: "range", min, max, step, ariaLabel: widget.label });
    const show = rail(range, slide);
    const remark = make("small", { className: "warning", role: "status" });
    let shown = "";
    field.onblur = () => Number.isFinite(field.valueAsNumber) || fill(field, shown);
    return [
      setting(widget, field, range, remark),
      ({ value, warning }) => {
        shown = String(value);
        show(value);
        fill(field, shown);
        say(remark, warning ?? "");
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
  input(widget) {
    const field = make("input", { type: "text", spellcheck: false, autocapitalize: "off" });
    field.onchange = () => send({ kind: "fill", name: widget.label, text: field.value });
    return [setting(widget, field), ({ text }) => fill(field, text)];
  },
  button({ label, caption, isForever }) {
    const button = make(
      "button",
      { className: "press", title: caption },
      label,
      ...(isForever ? [icon("forever")] : []),
    );
    button.onclick = () =>
      send({ kind: isWorkerBusy() && button.ariaPressed === "true" ? "breakOff" : "press", label });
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
function shape(widget: ControlView): unknown {
  const parts: Partial<Record<string, unknown>> = widget;
  const pens = widget.kind === "chart" && widget.chart.pens.map(({ name, colors }) => [name, colors]);
  return [
    pens,
    ...["kind", "label", "caption", "range", "choices", "isForever", "action"].map((name) => parts[name]),
  ];
}

let shown: {
  shape: string;
  element: HTMLElement;
  update: (widget: never, readout: Readout | null) => void;
}[] = [];
let keys: string[] = [];

// Charts have a panel of their own, which stays in sight while the other controls scroll.
on("board", ({ controls, readout }) => {
  let hasChanged = false;
  for (const { element } of shown.splice(controls.length)) element.remove();
  shown = controls.map((widget, place) => {
    let control = shown[place];
    const wanted = JSON.stringify(shape(widget));
    if (control?.shape !== wanted) {
      const [element, update] = makers[widget.kind](widget as never, place);
      element.classList.toggle("large", widget.kind === "chart" && !!control?.element.matches(".large"));
      control?.element.remove();
      control = { shape: wanted, element, update };
      hasChanged = true;
    }
    control.update(widget as never, readout?.[0] === place ? readout[1] : null);
    return control;
  });
  if (hasChanged) arrange();
  keys = controls.filter(({ kind }) => kind === "key").map(({ label }) => label);
});

/** Moves none that is in its place, since that would take the focus from it. */
function arrange(): void {
  const counts = { charts: 0, controls: 0 };
  for (const { element } of shown) {
    const panel = element.matches(".chart") ? "charts" : "controls";
    const there = find(panel).children[counts[panel]++] ?? null;
    if (there !== element) find(panel).insertBefore(element, there);
  }
}

/** Tells whether the program has that key. A letter works in either case, unless the program has both. */
export function pressKey({ key }: KeyboardEvent): boolean {
  const name = key === " " ? "space" : key.replace(/^Arrow/, "");
  const isAlike = (each: string): boolean => each.toLowerCase() === name.toLowerCase();
  const declared = keys.find((each) => each === key) ?? keys.find(isAlike);
  if (declared !== undefined) send({ kind: "key", key: declared });
  return declared !== undefined;
}
