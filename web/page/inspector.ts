// One agent's variables, and the answer to `why`.

import { css, fill, find, make, say } from "./dom.ts";
import { goToPlace, markLines } from "./editor.ts";
import { on, send } from "./engine.ts";
import { showInspectorPane } from "./panes.ts";
import type { FieldView } from "./view.ts";

function row(first: FieldView): [HTMLElement, (field: FieldView) => void] {
  const variable = first.name;
  let { text, shown } = first;
  const input = make("input", { ariaLabel: variable, spellcheck: false, autocapitalize: "off" });
  input.setAttribute("autocorrect", "off");
  input.onblur = () => fill(input, shown);
  input.onfocus = (): void => {
    input.value = text;
    input.select();
  };
  input.onkeydown = ({ key }): void => {
    if (key === "Enter" && !input.readOnly) send({ kind: "edit", variable, code: input.value });
    if (key === "Enter" || key === "Escape") input.blur();
  };
  const onclick = (): void => send({ kind: "why", variable });
  const swatch = make("i");
  const name = make(
    "button",
    { className: "link", title: "Which line last changed it?", onclick },
    variable,
    swatch,
  );
  return [
    make("div", { className: "row" }, name, input),
    (field) => {
      ({ text, shown } = field);
      input.readOnly = name.disabled = !field.isEditable;
      swatch.hidden = !field.color;
      swatch.style.background = field.color ? css(field.color) : "";
      fill(input, field.shown);
    },
  ];
}

let rows: ReturnType<typeof row>[] = [];
let names = "";
let moment: number | undefined;
let present = 0;

function offerMoment(): void {
  find("why-moment").hidden = moment === present;
}

on("board", ({ inspection, timeline }) => {
  present = timeline.present;
  offerMoment();
  if (inspection && find("inspector").hidden) showInspectorPane();
  find("inspector").hidden = !inspection;
  if (!inspection) return;
  say(find("subject"), inspection.title);
  say(find("refusal"), inspection.remark ?? "");
  find("follow").hidden = !inspection.canFollow;
  const wanted = inspection.fields.map(({ name }) => name).join(" ");
  if (wanted !== names) {
    names = wanted;
    rows = inspection.fields.map(row);
    find("fields").replaceChildren(...rows.map(([element]) => element));
  }
  for (const [place, field] of inspection.fields.entries()) rows[place]?.[1](field);
});

on("why", ({ answer }) => {
  find("why").hidden = !answer;
  markLines(answer?.lines.flatMap(({ place }) => place ?? []) ?? []);
  if (!answer) return;
  moment = answer.moment;
  offerMoment();
  say(find("why-title"), answer.title);
  const lines = answer.lines.map(({ place, depth, code, detail }) =>
    make(
      "button",
      { onclick: () => place && goToPlace(place) },
      make("small", {}, String(place?.line ?? "")),
      make("span", {}, "  ".repeat(depth) + code),
      make("b", {}, detail),
    ),
  );
  find("why-lines").replaceChildren(...lines, make("small", {}, answer.remark ?? ""));
});

find("ask-why").onclick = () => send({ kind: "why", variable: null });
find("close-inspector").onclick = () => send({ kind: "closeInspector" });
find("close-why").onclick = () => send({ kind: "closeWhy" });
find("why-moment").onclick = () => send({ kind: "goTo", moment: moment ?? present });
