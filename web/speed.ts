// Measures the page against the binary, for docs/performance.md: `STARLING=BINARY npx tsx speed.ts`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { passes, press, scratch, shows, starling, ticks, visit } from "./tests/page.ts";

const STEPS = 500;
const file = join(scratch, "crowd.logo");
const boid = readFileSync("../programs/boid.logo", "utf8");
writeFileSync(
  file,
  boid.replace("world 51 51", "world 721 721").replace("numbirds 50 [2 500", "numbirds 10000 [2 10000"),
);

const summary = (times: number[]): string => {
  const sorted = times.toSorted((one, other) => one - other).map((time) => time.toFixed(2));
  return `least ${sorted[0]}, median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)} ms`;
};

/** The page samples the chart at every step, so the binary is measured with monitors too. */
function nativeStep(...more: string[]): number {
  const [short = 0, long = 0] = [STEPS, 2 * STEPS].map((steps) => {
    const began = performance.now();
    starling("run", file, "--seed", "1", "--threads", "1", "--steps", String(steps), ...more);
    return performance.now() - began;
  });
  return (long - short) / STEPS;
}

visit("boid with 10,000 birds", "", async (page) => {
  console.log("binary, a step:", summary([1, 2, 3].map(() => nativeStep())));
  console.log(
    "binary, a step with --csv:",
    summary([1, 2, 3].map(() => nativeStep("--csv", join(scratch, "m.csv")))),
  );
  const clicked = performance.now();
  await page.locator("#models a").first().click();
  await passes(page, 0);
  console.log(`from a click in the gallery to a step: ${Math.round(performance.now() - clicked)} ms`);

  await page.locator("#picker").setInputFiles(file);
  await shows(page, "#name", "crowd");
  await page.getByLabel("Speed", { exact: true }).fill("10");
  await passes(page, STEPS);
  const steps: number[] = [];
  while (steps.length < 3) {
    const [first, began] = [await ticks(page), performance.now()];
    await passes(page, first + STEPS);
    steps.push((performance.now() - began) / ((await ticks(page)) - first));
  }
  console.log("page, a step:", summary(steps));

  const answers: number[] = [];
  while (answers.length < 40) {
    const answer = page.locator("#pause").evaluate(async (button: HTMLElement) => {
      const began = performance.now();
      button.click();
      while (!button.classList.contains("paused")) await new Promise(requestAnimationFrame);
      return performance.now() - began;
    });
    answers.push(await answer);
    await press(page, "Resume");
    await passes(page, (await ticks(page)) + 20);
  }
  console.log("from Pause to the frame that shows the engine's answer:", summary(answers));
});
