// Measures the page against the binary, for docs/performance.md: `STARLING=BINARY npx tsx speed.ts`.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { passes, press, scratch, shows, starling, ticks, visit } from "./tests/page.ts";

const STEPS = 400;
const charted = readFileSync("../programs/boid.logo", "utf8")
  .replace("world 51 51", "world 721 721")
  .replace("numbirds 50 [2 500", "numbirds 10000 [2 10000");
const bare = charted.replace(/^monitor.*?^\]/ms, "");

function summary(times: number[]): string {
  const sorted = times.toSorted((one, other) => one - other).map((time) => time.toFixed(2));
  return `median ${sorted[sorted.length >> 1]}, most ${sorted.at(-1)} ms`;
}

/** The page samples a chart at every step, and `--csv` has the binary do the like. */
function nativeStep(file: string, isSampled: boolean): number {
  const sampling = isSampled ? ["--csv", join(scratch, "samples.csv")] : [];
  const [short = 0, long = 0] = [STEPS, 2 * STEPS].map((steps) => {
    const began = performance.now();
    starling("run", file, "--seed", "1", "--threads", "1", "--steps", String(steps), ...sampling);
    return performance.now() - began;
  });
  return (long - short) / STEPS;
}

async function pageStep(page: Page): Promise<number> {
  const [first, began] = [await ticks(page), performance.now()];
  await passes(page, first + STEPS);
  return (performance.now() - began) / ((await ticks(page)) - first);
}

/** Until the frame that shows the engine's answer. */
function timeToPause(page: Page): Promise<number> {
  return page.locator("#pause").evaluate(async (button: HTMLElement) => {
    const began = performance.now();
    button.click();
    while (!button.textContent?.includes("Resume")) await new Promise(requestAnimationFrame);
    return performance.now() - began;
  });
}

visit("boid with 10,000 birds", "", async (page) => {
  const clicked = performance.now();
  await page.locator("#models a", { hasText: "boid" }).first().click();
  await passes(page, 0);
  console.log(`from a click in the gallery to a step: ${Math.round(performance.now() - clicked)} ms`);
  await page.getByLabel("Speed", { exact: true }).fill("10");

  for (const [name, text] of Object.entries({ bare, charted })) {
    const file = join(scratch, `${name}.logo`);
    writeFileSync(file, text);
    await page.locator("#picker").setInputFiles(file);
    await shows(page, "#name", name);
    await passes(page, STEPS);
    const [ours, native, answers]: [number[], number[], number[]] = [[], [], []];
    while (ours.length < 3) {
      ours.push(await pageStep(page));
      await timeToPause(page);
      native.push(nativeStep(file, text === charted));
      await press(page, "Resume");
      await shows(page, "#pause", "Pause");
    }
    while (answers.length < 20) {
      await passes(page, (await ticks(page)) + 20);
      answers.push(await timeToPause(page));
      await press(page, "Resume");
    }
    console.log(
      `${name}: a step of the page ${summary(ours)}; of the binary ${summary(native)}; a press ${summary(answers)}`,
    );
  }
});
