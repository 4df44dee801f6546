import pictures from "virtual:pictures";
import { find, iconButton, make } from "./dom.ts";
import { ask } from "./engine.ts";
import { discard, type Kept, keptWorks, nameOf } from "./works.ts";

export const { models, blank } = ask("models", {}) ?? { models: [], blank: "" };

function keptCard({ id, time, isStored, ...work }: Kept): HTMLElement {
  const name = nameOf(work);
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const remove = iconButton("close", `Delete ${name} of ${when}`, () => {
    if (confirm(`Delete ${name} from this browser?`)) discard(id);
    showKept();
  });
  const state = isStored
    ? make("small", {}, `Kept in this browser, ${when}`)
    : make("small", { className: "warning" }, "Not stored. Download it before you close this page.");
  return make("li", {}, make("a", { href: `#work=${id}` }, make("b", {}, name), state), remove);
}

export function showKept(): void {
  const cards = keptWorks().map(keptCard);
  find("kept").hidden = cards.length === 0;
  find("kept-list").replaceChildren(...cards);
}

find("models").append(
  ...models.map(({ name, summary }) => {
    const picture = make("img", { src: pictures[name] ?? "", alt: "" });
    return make(
      "li",
      {},
      make("a", { href: `#open=${name}` }, picture, make("b", {}, name), make("span", {}, summary)),
    );
  }),
);

/** A murmuration behind the title: birds strewn over a twisted sheet, which is dark where it is seen edge on. */
function drawFlock(context: CanvasRenderingContext2D): void {
  context.fillStyle = "#0c1030";
  for (let bird = 0; bird < 9000; bird++) {
    const along = Math.random();
    const across = (Math.random() + Math.random() - 1) * Math.sin(Math.PI * along) ** 0.6;
    const stray = Math.random() ** 8 * 70 + 9;
    const x = 500 + 940 * along + 130 * across * Math.sin(7 * along) + stray * (Math.random() - 0.5);
    const y =
      370 - 110 * Math.sin(6.2 * along + 2.6) - 60 * along + 210 * across * Math.cos(5.2 * along + 2.2);
    context.globalAlpha = 0.45 + 0.5 * Math.random();
    context.beginPath();
    context.ellipse(
      x,
      y + stray * (Math.random() - 0.5) * 2,
      1.4 + Math.random() * 1.6,
      1,
      Math.random() - 0.8,
      0,
      7,
    );
    context.fill();
  }
}

const sky = find<HTMLCanvasElement>("flock").getContext("2d");
if (sky) drawFlock(sky);
