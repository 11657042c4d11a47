// SWI-Prolog's WebAssembly build under Node, for benches/wasm. It loads FILE and runs main/0.
//
//     node web/tools/swipl.js FOLDER_WITH_NODE_MODULES FILE

import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import process from "node:process";

import { filesFrom } from "./files.js";

const [packages = "", path = ""] = process.argv.slice(2);
const start = createRequire(resolve(packages, "index.js"))("swipl-wasm");
const swipl = await start({ arguments: ["-q", "-O"] });
for (const { name, text } of filesFrom(path)) {
  swipl.FS.mkdirTree(dirname(`/${name}`));
  swipl.FS.writeFile(`/${name}`, text);
}
swipl.prolog.query("consult(File), main", { File: resolve(path) }).once();
