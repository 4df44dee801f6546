// What a class does to the page: nothing is lost, and what is shared is what is shown.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  evaluate,
  fromMenu,
  give,
  passes,
  pause,
  press,
  scratch,
  shows,
  starling,
  ticks,
  type,
  visit,
  write,
} from "./page.ts";

const PANEL = `slider n 1 [0 9 1] switch on? false key "k" [seton? not on?]
to setup ca crt 1 end
to go end
`;

async function sharedLink(page: Page): Promise<string> {
  await press(page, "Share");
  await page.locator("#sharing").waitFor();
  const link = await page.locator("#link").inputValue();
  await page.keyboard.press("Escape");
  return link;
}

async function box(
  page: Page,
  where: string,
): Promise<{ x: number; y: number; width: number; height: number }> {
  // A chart is made again when its pens arrive, so it is found and measured in one go.
  const measured = await page.waitForFunction((where) => {
    const rectangle = document.querySelector(where)?.getBoundingClientRect();
    return rectangle?.width && rectangle.toJSON();
  }, where);
  return measured.jsonValue();
}

visit(
  "a link has the settings, the seed and the typed procedures that are on the screen",
  "#new",
  async (page) => {
    await write(page, PANEL);
    await press(page, "Run again");
    await shows(page, "#transcript", "started again");
    await passes(page, 5);
    await page.getByRole("slider", { name: "n", exact: true }).fill("7");
    await passes(page, (await ticks(page)) + 2);
    await page.getByLabel("Timeline").fill("2");
    await shows(page, "#ticks", /^2$/);
    // The focus is on the timeline, and the key is a capital.
    await page.keyboard.press("K");
    await page.getByRole("switch", { checked: true }).waitFor();
    await write(page, `${PANEL}; unapplied\n`);
    await type(page, "to typed output 42 end");
    await shows(page, "#editor", "to typed");
    await page.getByLabel("seed").fill("123456789012");
    const link = await sharedLink(page);
    assert.ok(await page.getByLabel("seed").evaluate((field) => field.scrollWidth <= field.clientWidth));
    await page.goto(link);
    await page.locator("#transcript").waitFor({ state: "hidden" });
    assert.equal(await evaluate(page, "(list n on? typed)"), "[1 true 42]");
    assert.equal(await page.getByLabel("seed").inputValue(), "123456789012");
    assert.match(readFileSync(await fromMenu(page, "Download the rules"), "utf8"), /; unapplied\n\nto typed/);

    await page.getByRole("spinbutton").fill("-5");
    await page.keyboard.press("Enter");
    await shows(page, ".setting", "-5 is outside 0 to 9");
    await type(page, "inspect 0");
    const size = page.getByRole("textbox", { name: "size", exact: true });
    await pause(page);
    await size.fill("99");
    await size.blur();
    assert.equal(await size.inputValue(), "1");
    await type(page, "repeat 4 [fd 1");
    await shows(page, "#awaited", "a [ is open");

    await give(page, {
      "big.csv": `v\n${randomBytes(900_000).toString("base64").replace(/.{99}/g, "a$&\n")}`,
    });
    await shows(page, "#transcript", "to use big.csv");
    assert.equal(await sharedLink(page), "");
    assert.ok(await page.locator("#link-is-too-long").evaluate((remark: HTMLElement) => !remark.hidden));
  },
);

visit("a saved run keeps its title, size, data and settings through a reload", "", async (page) => {
  const [run, table] = [join(scratch, "Year 9.starling"), join(scratch, "ours.csv")];
  writeFileSync(table, "from,to\n1,2\n2,3\n");
  const options = ["--world", "31x21", "--data", `town=${table}`, "--set", "from-table?=true"];
  starling("run", "epidemic", "--seed", "1", "--steps", "0", ...options, "--save", run);
  await page.locator("#picker").setInputFiles(run);
  await shows(page, "#name", "Year 9");
  await shows(page, "#ended", "The run has ended");
  await shows(page, "#pause", "Run again");
  await page.reload();
  await shows(page, "#name", "Year 9");
  assert.equal(await evaluate(page, "list count-patches count-turtles"), "[651 3]");
});

visit(
  "the tutorial stands beside the rules, and no example takes a pupil's work unasked",
  "#tutorial",
  async (page) => {
    assert.doesNotMatch(await page.locator("#tutorial").innerText(), /starling (run|check|doc|models)|--csv/);
    const listing = (hasText: string) =>
      page.locator("#tutorial pre", { hasText }).first().getByRole("button");
    await listing("to wiggle").click();
    await shows(page, "#name", "tutorial");
    const text = readFileSync(await fromMenu(page, "Download the rules"), "utf8");
    await write(page, text.replace("rt random 5", "rt random 50"));
    await listing("to align").click();
    await shows(page, "#transcript", "started again");
    const joined = readFileSync(await fromMenu(page, "Download the rules"), "utf8");
    assert.match(joined, /rt random 50.*to look.*to align/s);

    const asked = page.waitForEvent("dialog").then(async (dialog) => {
      await dialog.dismiss();
      return dialog.message();
    });
    await listing("to polygon").click();
    assert.match(await asked, /drawing and its undo history/);
    await press(page, "Words");
    for (const word of ["count-turtles-within", "list"]) {
      await page.getByLabel("Find a word").fill(word);
      const top = await page.locator("#word-list .entry:visible").evaluateAll((entries) => {
        const heights = entries.map((entry) => entry.getBoundingClientRect().top);
        return entries[heights.indexOf(Math.min(...heights))]?.textContent;
      });
      assert.ok(top?.startsWith(`${word} `), top);
    }
    await page.locator(".example:visible", { hasText: "print list 1 [2]" }).click();
    await shows(page, "#result", "[1 [2]]");
    await press(page, "Rules");
    await page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+z");
    assert.doesNotMatch(readFileSync(await fromMenu(page, "Download the rules"), "utf8"), /to align/);

    await write(page, "to go setxy 1 oops end");
    for (const _ of " end") await page.keyboard.press("ArrowLeft");
    await shows(page, "#status", "know the word oops");
  },
);

visit(
  "on a Chromebook a model opens on About, its charts are whole, and a large one leaves the world in sight",
  "",
  async (page) => {
    for (const model of ["fish", "epidemic", "wolves"]) {
      await page.goto(`${ADDRESS}#open=${model}`);
      await shows(page, "#name", model);
      await page.locator("#about").waitFor();
      await page
        .locator(`.chart svg[aria-label=${{ fish: "alarm", epidemic: "people" }[model] ?? "numbers"}]`)
        .waitFor();
      const [panel, last] = [await box(page, "#charts"), await box(page, ".chart:last-child")];
      assert.ok(last.y + last.height <= Math.min(657, panel.y + panel.height), model);
    }
    await press(page, "Enlarge or shrink numbers");
    const [room, large] = [await box(page, "#room"), await box(page, ".chart.large")];
    assert.ok(room.x + room.width <= large.x && room.width > 450);
  },
  { viewport: { width: 1366, height: 657 } },
);

visit(
  "on a phone a model opens at its top, and a finger that scrolls or taps a chart changes nothing",
  "",
  async (page) => {
    await page.locator("#models a", { hasText: "schelling" }).tap();
    await passes(page, 3);
    assert.equal(await page.evaluate(() => scrollY), 0);
    await press(page, "Controls");
    const slider = page.getByRole("slider", { name: "density" });
    await slider.scrollIntoViewIfNeeded();
    const { x, y } = await box(page, "#controls [type=range]");
    const finger = await page.context().newCDPSession(page);
    const drag = async (right: number, up: number): Promise<void> => {
      const { y: top } = await box(page, "#controls [type=range]");
      for (let step = 0; step <= 5; step++) {
        const touchPoints = [{ x: x + 40 + step * right, y: top + 10 - step * up }];
        await finger.send("Input.dispatchTouchEvent", {
          type: step ? "touchMove" : "touchStart",
          touchPoints,
        });
      }
      await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await drag(1, 12);
    assert.ok((await box(page, "#controls [type=range]")).y < y);
    assert.equal(await evaluate(page, "density"), "0.9");
    await page.locator(".plot svg").tap({ position: { x: 3, y: 20 } });
    await shows(page, ".plot output", "step");
    assert.equal(await evaluate(page, "ticks > 3"), "true");
    await slider.scrollIntoViewIfNeeded();
    await drag(12, 0);
    assert.equal(await evaluate(page, "density < 0.5"), "true");
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

visit("the lesson gives the teacher's answers, and prints without them", "", async (page) => {
  await page.getByRole("link", { name: "A lesson on flocks" }).click();
  for (const name of ["avoid?", "copy?", "approach?"]) await page.getByRole("switch", { name }).click();
  await page.getByLabel("Speed").fill("10");
  await page.locator("#again").click();
  const answers = await page.locator("#answers tr", { hasText: /^\s*D/ }).locator("td").allTextContents();
  await shows(page, "#ticks", /^600$/);
  for (const [place, label] of ["crowded", "lonely", "matching"].entries()) {
    await shows(page, ".monitor", new RegExp(`^${label}${Number.parseInt(answers[5 + place] ?? "", 10)}$`));
  }
  await type(page, "why 1");
  await shows(page, "#why-lines", /turtle 15.*2\.914.*if avoid\?/s);

  await page.getByText("For the teacher", { exact: true }).click();
  await page.emulateMedia({ media: "print" });
  const printed = (): Promise<string> => page.locator("#studio").innerText();
  assert.match(await printed(), /^Lesson: how do birds.*What did you find\?$/s);
  await page.evaluate(() => {
    window.print = () => {};
    document.getElementById("print-answers")?.click();
  });
  assert.match(await printed(), /^Flocks: notes and answers/);
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.match(await printed(), /^Lesson: how do birds/);
});
