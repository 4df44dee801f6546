// The built page in Chromium, opened as a file. $STARLING is the binary, and $CHROMIUM the browser if not on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const ADDRESS = pathToFileURL(resolve("dist/starling.html")).href;
export const scratch = mkdtempSync(join(tmpdir(), "starling-page-"));

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export function starling(...words: string[]): string {
  return execFileSync(process.env.STARLING ?? "starling", words, {
    encoding: "utf8",
    maxBuffer: 1e9,
    stdio: "pipe",
  });
}

/** A test with a new profile, which also fails at any uncaught error or use of the network. */
export function visit(
  name: string,
  hash: string,
  steps: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(90_000);
    context.on("weberror", (fault) => faults.push(String(fault.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()),
    );
    const page = await context.newPage();
    try {
      await page.goto(ADDRESS + hash);
      await page.locator("#loading").waitFor({ state: "detached" });
      await steps(page);
      assert.deepEqual(faults, []);
    } catch (error) {
      console.log(await context.pages().at(-1)?.locator("#below").innerText(), faults);
      throw error;
    } finally {
      await context.close();
    }
  });
}

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();
export const ticks = async (page: Page): Promise<number> =>
  Number(await page.locator("#ticks").textContent());

export async function shows(page: Page, where: string, hasText: string | RegExp): Promise<void> {
  await page.locator(where, { hasText }).first().waitFor();
}

export async function passes(page: Page, step: number): Promise<void> {
  await page.waitForFunction((least) => Number(document.getElementById("ticks")?.textContent) > least, step);
}

export async function pause(page: Page): Promise<number> {
  await press(page, "Pause");
  await shows(page, "#pause", "Resume");
  return ticks(page);
}

export async function type(page: Page, line: string): Promise<void> {
  await page.getByLabel("Command line", { exact: true }).fill(line);
  await page.keyboard.press("Enter");
}

let questions = 0;

export async function evaluate(page: Page, code: string): Promise<string> {
  const mark = `answer ${++questions}: `;
  await type(page, `type "${mark}" print ${code}`);
  const answer = page.locator("#transcript .printed", { hasText: mark });
  return (await answer.innerText()).slice(mark.length);
}

export async function write(page: Page, text: string): Promise<void> {
  await page.getByRole("textbox", { name: "Rules" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Presses a button, and gives the path of the file that comes of it. */
export async function downloaded(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function fromMenu(page: Page, item: string): Promise<string> {
  await press(page, "File");
  return downloaded(page, item);
}

export async function give(page: Page, files: Record<string, string>): Promise<void> {
  const given = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.locator("#picker").setInputFiles(given);
}
