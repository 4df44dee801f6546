// Paints a chart that src/live/chart/view.rs has laid out.

import { css, iconButton, make, say, svg } from "./dom.ts";
import { send } from "./engine.ts";
import type { AxisView, ChartView, ControlView, PenView, Readout } from "./view.ts";

type Chart = Extract<ControlView, { kind: "chart" }>;

/** The side of the square in which places are given. */
const SIDE = 10_000;

function path({ style, points }: PenView, ground: number): string {
  if (style.kind === "line") return points.length > 0 ? `M${points.join("L")}` : "";
  if (style.kind === "points") return points.map((point) => `M${point}h0`).join("");
  const gap = 0.05 * style.width;
  return points.map(([x, y]) => `M${x + gap} ${ground}V${y}h${style.width - 2 * gap}V${ground}z`).join("");
}

/** The labels are HTML, so that the stretched square does not stretch them. */
function ticks(side: "left" | "top"): [HTMLElement, (axis: AxisView) => void] {
  const element = make("div", { className: side === "left" ? "x" : "y" });
  let shown = "";
  const update = ({ ticks }: AxisView): void => {
    if (shown === String(ticks)) return;
    shown = String(ticks);
    const labels = ticks.map(([place, text]) => {
      const label = make("span", {}, text);
      label.style[side] = `${(100 * place) / SIDE}%`;
      return label;
    });
    element.replaceChildren(...labels);
    element.style.setProperty("--longest", `${Math.max(1, ...ticks.map(([, text]) => text.length))}ch`);
  };
  return [element, update];
}

function grid({ x, y }: ChartView): string {
  const lines = [...x.ticks.map(([at]) => `M${at} 0V${SIDE}`), ...y.ticks.map(([at]) => `M0 ${at}H${SIDE}`)];
  return lines.join("");
}

function enlarge(figure: HTMLElement): void {
  for (const other of document.querySelectorAll(".chart.large"))
    if (other !== figure) other.classList.remove("large");
  figure.classList.toggle("large");
}

/** A click goes to that step. A finger only reads the values, since it often lands there by chance. */
function listen(plot: SVGElement, place: number): void {
  let isTouched = false;
  const shareAt = ({ clientX }: MouseEvent): number => {
    const { left, width } = plot.getBoundingClientRect();
    return (clientX - left) / width;
  };
  plot.onpointerdown = plot.onpointermove = (event): void => {
    isTouched = event.pointerType === "touch";
    send({ kind: "pointAtChart", place, share: shareAt(event) });
  };
  plot.onclick = (event) => isTouched || send({ kind: "goToStep", place, share: shareAt(event) });
  const leave = (): void => send({ kind: "pointAtChart", place, share: null });
  plot.onpointerleave = () => (isTouched ? setTimeout(leave, 2000) : leave());
}

export function chart(
  { label, caption, chart: first }: Chart,
  place: number,
): [HTMLElement, (chart: Chart, readout: Readout | null) => void] {
  const pens = first.pens.map(({ name, colors }) => {
    const [line, value] = [svg("path", {}), make("b")];
    const legend = make("li", { hidden: name === "" }, make("span", {}, name), value);
    for (const part of [line, legend]) part.style.setProperty("--pen", `light-dark(${colors.map(css)})`);
    return { line, value, legend };
  });
  const [lines, cursor] = [svg("path", { class: "grid" }), svg("path", { class: "cursor" })];
  const future = svg("rect", { class: "future", width: String(2 * SIDE), height: String(SIDE) });
  const box = {
    viewBox: `0 0 ${SIDE} ${SIDE}`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": label,
  };
  const plot = svg("svg", box, lines, ...pens.map(({ line }) => line), future, cursor);
  listen(plot, place);
  const [[xTicks, showX], [yTicks, showY]] = [ticks("left"), ticks("top")];
  const [xLabel, yLabel] = [make("small", { className: "x-label" }), make("small")];
  const readout = make("output", { ariaLive: "off" });
  const failure = make("small", { className: "warning" });
  const figure = make(
    "figure",
    { className: "chart", title: caption },
    make(
      "figcaption",
      {},
      make("span", {}, label),
      iconButton("download", `Download the data of ${label}`, () => send({ kind: "saveChart", place })),
      iconButton("enlarge", `Enlarge or shrink ${label}`, () => enlarge(figure)),
    ),
    failure,
    yLabel,
    make("div", { className: "plot" }, yTicks, plot, xTicks, readout),
    xLabel,
    make("ul", {}, ...pens.map(({ legend }) => legend)),
  );
  const update = ({ chart }: Chart, pointed: Readout | null): void => {
    say(failure, chart.failure ?? "");
    say(xLabel, chart.x.label);
    say(yLabel, chart.y.label);
    say(readout, pointed?.text ?? "");
    showX(chart.x);
    showY(chart.y);
    lines.setAttribute("d", grid(chart));
    future.setAttribute("x", String(chart.future ?? 2 * SIDE));
    cursor.setAttribute("d", pointed ? `M${pointed.at} 0V${SIDE}` : "");
    for (const [number, pen] of chart.pens.entries()) {
      const shown = pens[number];
      shown?.line.setAttribute("class", pen.style.kind);
      shown?.line.setAttribute("d", path(pen, chart.ground));
      if (shown) say(shown.value, pointed?.values[number] ?? pen.value);
    }
  };
  return [figure, update];
}
