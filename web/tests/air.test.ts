import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { give, shows, visit } from "./page.ts";

// The camera looks north, so the red turtle is on the right.
const BALL = `world 41 41 40 walls
to setup setview 0 0 1  create-and-do 1 [setx 15  setz 30  setsize 3  setc red  setshape circle-shape] end`;

/** Waits until the picture has a red pixel on one side of its middle, and gives that pixel. */
async function redOn(page: Page, side: -1 | 1): Promise<{ x: number; y: number }> {
  const found = await page.waitForFunction((side) => {
    const canvas = document.getElementById("world") as HTMLCanvasElement;
    const bytes = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    for (let at = 0; at < bytes.length; at += 4) {
      const [x, y] = [(at / 4) % canvas.width, Math.floor(at / 4 / canvas.width)];
      const isRed = Number(bytes[at]) > 120 && Number(bytes[at + 1]) < 70;
      if (isRed && side * (x - canvas.width / 2) > 40) return { x, y };
    }
    return null;
  }, side);
  const pixel = await found.jsonValue();
  assert.ok(pixel);
  return pixel;
}

visit(
  "a drag orbits a world with a height, and a click finds the turtle in the air",
  "#new",
  async (page) => {
    await give(page, { "ball.logo": BALL });
    await redOn(page, 1);
    const box = await page.locator("#world").boundingBox();
    assert.ok(box);
    // At 0.35 degrees for each point, this is half a turn.
    await page.mouse.move(box.x + 10, box.y + 10);
    await page.mouse.down();
    await page.mouse.move(box.x + 10 + 514, box.y + 10);
    await page.mouse.up();
    await page.locator("#world").click({ position: await redOn(page, -1) });
    await shows(page, "#inspector", "turtle 0");
  },
);
