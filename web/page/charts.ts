import { iconButton, make, say, svg } from "./dom.ts";
import { send } from "./engine.ts";
import type { Drawing, Widget } from "./protocol.ts";

type Chart = Extract<Widget, { kind: "chart" }>;

export function chart(first: Chart, place: number): [HTMLElement, (chart: Chart) => void] {
  let steps: Drawing["steps"] = null;
  const curves = (first.drawing?.curves ?? []).map(({ name, color }, number) => {
    const path = svg("path", { class: first.drawing?.isFilled ? "bars" : "curve" });
    const value = make("b");
    const legend = make("li", { hidden: name === "" }, make("span", {}, name), value);
    for (const part of [path, legend])
      part.style.setProperty("--series", color ?? `var(--series-${number % 6})`);
    return { path, value, legend };
  });
  const future = svg("rect", { class: "future", width: "1000", y: "-20", height: "1040" });
  const grid = svg("path", { class: "grid", d: "M0 0H1000M0 500H1000M0 1000H1000" });
  const box = {
    viewBox: "0 -15 1000 1030",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": first.label,
  };
  const cursor = svg("path", { class: "cursor" });
  const readout = make("output", { ariaLive: "off" });
  const plot = svg("svg", box, grid, ...curves.map(({ path }) => path), future, cursor);
  const shareAt = ({ clientX }: MouseEvent): number => {
    const { left, width } = plot.getBoundingClientRect();
    return (clientX - left) / width;
  };
  plot.onclick = (event): void => {
    if (steps)
      send({
        kind: "goToStep",
        step: Math.max(0, Math.round(steps[0] + shareAt(event) * (steps[1] - steps[0]))),
      });
  };
  plot.onpointermove = (event) => send({ kind: "pointAtChart", place, share: shareAt(event) });
  plot.onpointerleave = () => send({ kind: "pointAtChart", place, share: null });
  const ends = [0, 1, 2, 3].map(() => make("span"));
  const remark = make("small");
  const figure = make(
    "figure",
    { className: "chart", title: first.caption },
    make(
      "figcaption",
      {},
      make("span", {}, first.label),
      iconButton("download", `Download the data of ${first.label}`, () => send({ kind: "saveChart", place })),
      iconButton("enlarge", `Enlarge or shrink ${first.label}`, () => figure.classList.toggle("large")),
    ),
    make(
      "div",
      { className: "plot", hidden: !first.drawing },
      make("div", { className: "y" }, ...ends.slice(2)),
      plot,
      make("div", { className: "x" }, ...ends.slice(0, 2).toSpliced(1, 0, readout)),
    ),
    make("ul", {}, ...curves.map(({ legend }) => legend)),
    remark,
  );
  return [
    figure,
    ({ drawing, remark: text }) => {
      say(remark, text);
      if (!drawing) return;
      steps = drawing.steps;
      future.setAttribute("x", String(drawing.present));
      cursor.setAttribute("d", drawing.readout ? `M${drawing.readout.at} 0V1000` : "");
      say(readout, drawing.readout?.text ?? "");
      for (const [number, end] of ends.entries()) say(end, [...drawing.x, ...drawing.y][number] ?? "");
      for (const [number, { path, value }] of curves.entries()) {
        path.setAttribute("d", drawing.curves[number]?.path ?? "");
        say(value, drawing.curves[number]?.value ?? "");
      }
    },
  ];
}
