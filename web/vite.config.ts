// Puts the module, the pictures, the manual and the scripts into one file. `build` runs this.

import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import sharp from "sharp";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { lesson, tutorial, words } from "./manual.ts";

const models = readdirSync("../programs").flatMap((file) => file.match(/^(.*)\.logo$/)?.[1] ?? []);
const value = JSON.stringify;

/** A picture of plain patches is smaller as it is. */
async function thumbnail(model: string): Promise<[string, string]> {
  const png = readFileSync(`../docs/images/${model}.png`);
  const webp = await sharp(png).resize(400, 300).webp({ quality: 65, smartSubsample: true }).toBuffer();
  const [type, bytes] = webp.length < png.length ? ["webp", webp] : ["png", png];
  return [model, `data:image/${type};base64,${bytes.toString("base64")}`];
}

const modules: Record<string, () => string | Promise<string>> = {
  "virtual:module": () =>
    `export default ${value(gzipSync(readFileSync(process.env.STARLING_WASM ?? "")).toString("base64url"))}`,
  "virtual:pictures": async () =>
    `export default ${value(Object.fromEntries(await Promise.all(models.map(thumbnail))))}`,
  "virtual:manual": () =>
    `export const tutorial = ${value(tutorial)}, words = ${value(words)}, lesson = ${value(lesson)}`,
};

const virtual: Plugin = {
  name: "virtual",
  resolveId: (id) => (id in modules ? `\0${id}` : null),
  load: (id) => modules[id.slice(1)]?.(),
};

export default defineConfig({
  root: "page",
  logLevel: "warn",
  plugins: [virtual, viteSingleFile()],
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    modulePreload: false,
    rolldownOptions: { input: "page/starling.html", checks: { pluginTimings: false } },
  },
});
