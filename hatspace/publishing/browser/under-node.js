// Carries out one task of hatspace/publishing/node.py. The arguments name the bundles.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { startPython } from "./python.js";

// Without this, Pyodide asks for a WebSocket package that nothing here uses.
globalThis.require = createRequire(import.meta.url);

try {
  const bundles = process.argv.slice(2).map((name) => new Blob([readFileSync(name)]).stream());
  const python = await startPython(process.cwd(), (name) => import(`./${name}`), bundles);
  python.FS.writeFile("given", readFileSync("given"));
  python.runPython(readFileSync("task.py", "utf8"));
  writeFileSync("result", python.FS.readFile("result"));
} catch (error) {
  console.error(error.message ?? error);
  process.exitCode = 1;
}
