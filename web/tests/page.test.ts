import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import formats from "./formats.json" with { type: "json" };
import {
  ADDRESS,
  downloaded,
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

const BOID = "#open=boid&seed=1";
const boid = readFileSync("../programs/boid.logo", "utf8");
const models = readdirSync("../programs").flatMap((file) => file.match(/^(.*)\.logo$/)?.[1] ?? []);

/** Numbers print so that they read back the same, so this text holds every bit. */
const WORLD =
  "print ticks print values-of-turtles [(list who xcor ycor heading color size shape)] print values-of-patches [pc]";
const checksum = (...words: string[]): string =>
  createHash("sha256")
    .update(starling("run", ...words, "-e", WORLD))
    .digest("hex");

visit(
  "every bundled model gives the binary's bits, in a saved run that the binary opens",
  "",
  async (page) => {
    assert.deepEqual((await page.locator("#models b").allTextContents()).sort(), models.sort());
    // The drawing has no steps.
    for (const [seed, model] of models.filter((name) => name !== "drawing").entries()) {
      await page.goto(`${ADDRESS}#open=${model}&seed=${seed}`);
      await page.waitForFunction(
        (wanted) => document.querySelector<HTMLInputElement>("#seed")?.value === wanted,
        String(seed),
      );
      await passes(page, 10);
      await page.getByLabel("Timeline").fill("10");
      await shows(page, "#ticks", /^10$/);
      const run = await fromMenu(page, "Download the run");
      assert.equal(
        checksum(run, "--steps", "0"),
        checksum(model, "--seed", String(seed), "--steps", "10"),
        model,
      );
    }
  },
);

visit("a rule changes while boid flies, and a mistake leaves the old ones", "", async (page) => {
  await page.getByRole("link", { name: "Gulls that each" }).click();
  await passes(page, 20);
  await press(page, "Rules");
  await type(page, "to rest end");
  await page.waitForURL(/#work=/);
  // The editor scrolls to the new definition, and a click that came during that would miss.
  await shows(page, "#editor", "to rest");
  await page.locator("#editor .cm-content").press("ControlOrMeta+Home");
  await page.waitForFunction(() => Number(document.querySelector("#editor .cm-scroller")?.scrollTop) < 20);
  assert.doesNotMatch(await page.locator("#editor").innerText(), /Things to try/);
  await page.locator(".cm-foldPlaceholder").click();
  await shows(page, "#editor", "Things to try");
  await write(page, boid.replace("fd 0.3", "fdd 0.3"));
  await shows(page, ".cm-lintRange-error", "fdd");
  await press(page, "Apply");
  await shows(page, "#alert", "the old ones are still running");
  const before = await ticks(page);
  await write(page, boid.replace("fd 0.3", "fd 0.3 setsize 2"));
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.locator("#alert").waitFor({ state: "hidden" });
  assert.ok((await ticks(page)) >= before);
  await passes(page, (await ticks(page)) + 2);
  assert.equal(await evaluate(page, "sum-of-turtles [size]"), "100");
});

visit("the editor completes, indents and explains, also after wide characters", "#new", async (page) => {
  await write(page, "; 🐦 鳥\n");
  await page.keyboard.type("to go\nask-turtles [\nsetsha");
  await page
    .getByRole("option", { name: /^setshape/ })
    .first()
    .click();
  await page.keyboard.type(" 1\n]\nend\n");
  const text = readFileSync(await fromMenu(page, "Download the rules"), "utf8");
  assert.equal(text, "; 🐦 鳥\nto go\n  ask-turtles [\n    setshape 1\n  ]\nend\n");
  await page.locator("#editor span", { hasText: /^setshape$/ }).hover();
  await shows(page, ".help b", "setshape");
  await press(page, "Apply");
  await type(page, "to twice :n output 2 * :n end");
  await shows(page, "#editor", "to twice");
});

visit(
  "the controls set their variables, and keep them in a link and after a reload",
  "#new",
  async (page) => {
    await write(
      page,
      'slider n 1 [0 9 1] switch on? false chooser pick "a" ["a" "b"] globals [k] key "x" [setk 5] button "add" [setk k + 1]',
    );
    await press(page, "Apply");
    await page.getByRole("slider", { name: "n", exact: true }).fill("7");
    await page.getByRole("switch", { name: "on?" }).click();
    await page.getByRole("combobox").selectOption("b");
    await page.locator("#world").press("x");
    await press(page, "add");
    assert.equal(await evaluate(page, '(list n on? (pick = "b") k)'), "[7 true true 6]");
    await press(page, "Share");
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
    await page.waitForFunction(() => Object.values(localStorage).join().includes('["pick","b"]'));
    await page.reload();
    assert.equal(await evaluate(page, '(list n on? (pick = "b") k)'), "[7 true true 0]");
    await page.goto(link);
    await page.locator("#transcript").waitFor({ state: "hidden" });
    assert.equal(await evaluate(page, '(list n on? (pick = "b") k)'), "[7 true true 0]");

    await page.goto(ADDRESS + BOID);
    await page.getByRole("slider", { name: "numbirds" }).fill("9");
    await page.waitForURL(`${ADDRESS}${BOID}&set.numbirds=9`);
    await page.reload();
    assert.equal(await evaluate(page, "count-turtles"), "9");
  },
);

visit("what earlier pages wrote opens, and what a later one wrote does no harm", "", async (page) => {
  await page.evaluate((storage) => void Object.assign(localStorage, storage), formats.storage);
  await page.reload();
  await page.locator("[data-theme=dark] #kept-list a").first().waitFor();
  assert.deepEqual(await page.locator("#kept-list b").allTextContents(), ["Lesson one", "old"]);
  // Each prints its slider plus the 40 in its table.
  for (const [hash, name, sum] of [
    ["#work=1", "old", "41"],
    ["#work=2", "Lesson one", "42"],
    [`#model=${formats.links.unnumbered}`, "old", "41"],
    [`#model=${formats.links.first}).`, "Lesson one", "42"],
  ] as const) {
    await page.goto(ADDRESS + hash);
    await shows(page, "#transcript", sum);
    await shows(page, "#name", name);
    assert.equal(await page.getByLabel("seed").inputValue(), "5");
  }
  await page.goto(`${ADDRESS}#model=${formats.links.newer}`);
  await shows(page, "#notice", "newer Starling");
});

visit("an older link and kept model are upgraded, and run in spite of a mistake", "", async (page) => {
  const { link, storage, printed } = formats.released;
  await page.evaluate((kept) => void Object.assign(localStorage, kept), storage);
  for (const hash of [`#model=${link}`, "#work=9"]) {
    await page.goto(ADDRESS + hash);
    await page.reload();
    await shows(page, "#transcript", printed);
    await shows(page, ".cm-content", "random (3 + who)");
    await shows(page, ".cm-content", "turns by-who");
    await shows(page, ".cm-lintRange-warning", "member?");
  }
  // A change that leaves the rules alone stores them in today's language, still forgiven.
  await page.getByLabel("seed").fill("6");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => localStorage["starling-work-9"].includes('"language":2'));
  await page.reload();
  assert.equal(await evaluate(page, "count-turtles"), "6");
});

visit("a mend is made at a click", "#new", async (page) => {
  await write(page, 'to root print "鳥🐦" print sqrt 9 + 7 end');
  await press(page, "Write (sqrt 9) + 7");
  await shows(page, ".cm-content", 'print "鳥🐦" print (sqrt 9) + 7 end');
  assert.equal(await page.locator("#mends button").count(), 0);
  await press(page, "Apply");
  await type(page, "root");
  await shows(page, "#transcript .printed", "10");
});

/** Puts a line before the worker's script. */
const WITHOUT_SUSPENDING = `Blob = class extends Blob {
  constructor(parts, options) {
    super(options?.type?.includes("javascript") ? ["delete WebAssembly.Suspending;", ...parts] : parts, options);
  }
}`;

for (const suspends of [true, false]) {
  visit(
    `an endless loop ends at ${suspends ? "Stop" : "the deadline, where WebAssembly cannot suspend"}`,
    "",
    async (page) => {
      if (!suspends) {
        await page.addInitScript(WITHOUT_SUSPENDING);
        await page.reload();
      }
      await page.goto(ADDRESS + BOID);
      await passes(page, 5);
      await press(page, "Rules");
      await type(page, "crt 1 repeat 1e300 []");
      await page.locator("#busy").waitFor();
      await write(page, "to go fdd end");
      await shows(page, ".cm-lintRange-error", "fdd");
      if (suspends) await press(page, "Stop");
      assert.equal(await evaluate(page, "count-turtles"), "51");
      assert.equal((await page.locator("#transcript").innerText()).includes("cannot wait"), !suspends);
    },
  );
}

visit("going back finds the world as it was, and a bird tells why", BOID, async (page) => {
  await passes(page, 40);
  await pause(page);
  await page.getByLabel("Timeline").fill("10");
  await shows(page, "#ticks", /^10$/);
  const expected = starling("run", "boid", "--seed", "1", "--steps", "10", "-e", "print xcor-of 3");
  assert.equal(await evaluate(page, "xcor-of 3"), expected.trim());
  await type(page, "inspect 3");
  await press(page, "Why?");
  await shows(page, "#why-title", "turtle 3, step 10");
  // The answer takes room from the transcript, whose end stays in sight.
  await page.waitForFunction(() => {
    const log = document.getElementById("transcript");
    return log && log.scrollTop + log.clientHeight > log.scrollHeight - 2;
  });
  await page.locator("#why-lines button", { hasText: "fd 0.3" }).click();
  await shows(page, ".ran", "fd 0.3");
  await page.getByRole("textbox", { name: "size", exact: true }).fill("1 + 2");
  await page.keyboard.press("Enter");
  assert.equal(await evaluate(page, "size-of 3"), "3");
});

visit("work survives a reload and a closed tab, with its data and its mistakes", "#new", async (page) => {
  await give(page, { "m.logo": 'data rows "r.csv"', "r.csv": "n\n4\n5\n" });
  await shows(page, "#name", /^m$/);
  await write(page, 'data rows "r.csv" to half');
  await page.reload();
  await shows(page, "#editor", "to half");
  await write(page, 'data rows "r.csv" ; mended');
  await press(page, "Apply");
  page.once("dialog", (question) => question.accept('My "5;6'));
  await press(page, "File");
  await press(page, "Rename…");
  assert.match(await fromMenu(page, "Download the run"), /My 5;6\.starling$/);
  const next = await page.context().newPage();
  await page.close();
  await next.goto(ADDRESS);
  await next.locator("#kept-list a", { hasText: 'My "5;6' }).click();
  await shows(next, "#editor", "; mended");
  assert.equal(await evaluate(next, "last last rows"), "5");
});

visit("work that the storage refuses outlasts a look at another model", "#new", async (page) => {
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {}
    }
  });
  await write(page, "; mine");
  await shows(page, "#notice", "will not keep");
  await page.getByRole("link", { name: "Models" }).click();
  await shows(page, "#kept-list a", "Not stored");
  await give(page, { "essay.pdf": "%PDF-1.7" });
  await shows(page, "#transcript .error", "a PDF document");
  await page.getByRole("link", { name: "Models" }).click();
  await page.locator("#kept-list a").click();
  await shows(page, "#editor", "; mine");
});

visit("a shared link and a copy of the page hold the model, whose text stays text", "#new", async (page) => {
  const odd = "</script><img src=x id=odd><!-- $& 鳥";
  await write(
    page,
    `; ${odd}\nbutton "${odd}" [] chart "${odd}" ["${odd}" [1]]\nto setup print "${odd}" end`,
  );
  await page.getByLabel("seed").fill("18446744073709551615");
  await page.keyboard.press("Enter");
  await shows(page, "#transcript", "started again");
  await press(page, "Share");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await press(page, "Copy");
  await shows(page, "#copy", "Copied");
  const copy = pathToFileURL(await downloaded(page, "Download the page")).href;
  await page.evaluate(() => localStorage.clear());
  for (const address of [link, copy]) {
    const other = await page.context().newPage();
    await other.goto(address);
    await press(other, "About");
    for (const where of ["#about", ".press", ".chart li", "#transcript"]) await shows(other, where, odd);
    assert.equal(await other.getByLabel("seed").inputValue(), "18446744073709551615");
    assert.equal(await other.locator("#odd").count(), 0);
  }
  await page.goto(link.slice(0, -9));
  await shows(page, "#notice", "damaged");
});

visit("too much stack or memory is an error, and the text is safe", "#new", async (page) => {
  await type(page, "to f :n output 1 + f :n end");
  await type(page, "print f 1");
  await shows(page, "#transcript .error", "deep");
  const greedy = "turtles-own [a b d e f g i j k l m n] to setup crt 9000000 end";
  await give(page, { "greedy.logo": greedy });
  await shows(page, "#alert", "more memory");
  await shows(page, "#editor", greedy);
  await write(page, "to setup crt 3 end");
  await page.locator("#seed").fill("77");
  await page.keyboard.press("Enter");
  assert.equal(await evaluate(page, "count-turtles"), "3");
  assert.match(await page.evaluate(() => JSON.stringify({ ...localStorage })), /seed\\":\\"77/);
});

visit("a run of the binary opens, and pictures and chart data download", "", async (page) => {
  const run = join(scratch, "given.starling");
  starling("run", "epidemic", "--seed", "1", "--steps", "3", "--set", "people=100", "--save", run);
  await page.locator("#picker").setInputFiles(run);
  await passes(page, 3);
  await pause(page);
  assert.equal(await evaluate(page, "people"), "100");
  assert.equal(readFileSync(await fromMenu(page, "Download a picture")).toString("latin1", 1, 4), "PNG");
  const button = (await page.locator(".chart button").first().getAttribute("aria-label")) ?? "";
  assert.match(readFileSync(await downloaded(page, button), "utf8"), /^step,.*\n0,.*\n1,/);
  await page.locator(".plot svg").first().hover();
  await shows(page, ".plot output", /^step \d+$/);
});

visit("the examples of the tutorial and the reference run at a click", "#tutorial", async (page) => {
  await page.locator("pre", { hasText: 'monitor "order"' }).getByRole("button").click();
  await page.locator(".monitor", { hasText: /^order\d/ }).waitFor();
  await press(page, "Words");
  await page.getByLabel("Find a word").fill("dolist");
  await page.locator(".example", { hasText: "dolist [:x [3 5]]" }).click();
  await shows(page, "#result pre", /^6\n10$/);
  await press(page, "Open it as a model");
  await shows(page, "#transcript", /^610$/);
});

visit(
  "a phone shows all without scrolling sideways, a touch inspects, and every control has a name",
  BOID,
  async (page) => {
    await passes(page, 5);
    await page.locator("#world").tap();
    await page.locator("#inspector").waitFor();
    for (const pane of ["Controls", "Rules", "About", "Tutorial", "Lesson", "Words"]) {
      await press(page, pane);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, pane);
      const tree = await page.locator("body").ariaSnapshot();
      assert.doesNotMatch(
        tree,
        /- '?(button|slider|textbox|switch|combobox|spinbutton|searchbox|link)(?! ")\b/,
        pane,
      );
    }
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

// Only `build` can weigh the engine, which takes minutes to optimise. It is the longest run of base 64.
test("the scripts, pictures and manual leave the engine 4.8 MB of the 6", () => {
  const page = readFileSync("dist/starling.html", "latin1");
  const engine = Math.max(...page.split(/[^\w-]+/).map((part) => part.length));
  assert.ok(page.length - engine < 1_200_000, `${page.length - engine} bytes`);
});
