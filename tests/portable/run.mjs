// Runs a WebAssembly program that is given nothing at all to import.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]), {});
const status = instance.exports.main(0, 0);
console.log(status === 0 ? "All checks pass in WebAssembly." : `Check ${status} fails in WebAssembly.`);
process.exitCode = status;
