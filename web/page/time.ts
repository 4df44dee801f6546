// Pause, step, speed, seed and the timeline.

import { runAgain } from "./desk.ts";
import { fill, find, rail, say } from "./dom.ts";
import { on, onBeginning, send } from "./engine.ts";

/** Steps a second. */
const PACES = [1, 2, 5, 10, 20, 30, 60, 120, 300, 1000, null];

const pause = find<HTMLButtonElement>("pause");
const speed = find<HTMLInputElement>("speed");
const seed = find<HTMLInputElement>("seed");
const timeline = find<HTMLInputElement>("timeline");
const showMoment = rail(timeline, (moment) => send({ kind: "goTo", moment }));
const showSpeed = rail(speed, tellSpeed);

function tellSpeed(): void {
  const pace = PACES[speed.valueAsNumber] ?? null;
  speed.ariaValueText = pace ? `${pace} steps a second` : "no limit";
  say(find("pace"), pace ? `${pace}/s` : "max");
  showSpeed(speed.valueAsNumber);
  send({ kind: "pace", pace });
}
onBeginning(tellSpeed);

pause.onclick = () =>
  pause.dataset.state === "ended"
    ? runAgain()
    : send({ kind: "pause", on: pause.dataset.state !== "paused" });
find("step").onclick = () => send({ kind: "step" });
find("stop").onclick = find("stop-busy").onclick = () => send({ kind: "stop" });
find("back").onclick = () => send({ kind: "back" });
find("latest").onclick = () => send({ kind: "goTo", moment: Number.MAX_SAFE_INTEGER });
find("again").onclick = seed.onchange = () => runAgain(seed.value);
seed.oninput = fitSeed;

function fitSeed(): void {
  seed.style.setProperty("--digits", `${seed.value.length}ch`);
}

on("busy", ({ isBusy }) => {
  find("busy").hidden = !isBusy;
});

on("board", (board) => {
  pause.dataset.state = board.hasEnded ? "ended" : board.isPaused ? "paused" : "running";
  say(find("pause-label"), board.hasEnded ? "Run again" : board.isPaused ? "Resume" : "Pause");
  say(find("ended"), board.hasEnded ? `The run has ended, at step ${board.ticks}.` : "");
  say(find("ticks"), String(board.ticks));
  fill(seed, board.tuning.seed);
  fitSeed();
  const { first, present, last } = board.timeline;
  Object.assign(timeline, { min: first, max: last, ariaValueText: `step ${board.ticks}` });
  showMoment(present);
});
