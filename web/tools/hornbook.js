// The page's engine under Node, as a prompt that reads one query from each line and gives every
// answer. The transcripts and the benchmark run the WebAssembly build through it.
//
//     node web/tools/hornbook.js [FILE] < QUERIES

import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";

import { Runner, initSync } from "../generated/hornbook.js";
import { filesFrom } from "./files.js";

const NO_CROPPING = 2 ** 32 - 1;

initSync({ module: readFileSync(new URL("../generated/hornbook_bg.wasm", import.meta.url)) });

const files = process.argv[2] ? filesFrom(process.argv[2]) : [{ name: "main.pl", text: "" }];
const runner = new Runner(JSON.stringify({ files, open: files[0]?.name }), 0, NO_CROPPING);
const lines = readFileSync(0, "utf8").split("\n");
let isInLine = false;

/** @param {string} text */
function write(text) {
  writeFileSync(1, text);
  isInLine = !text.endsWith("\n");
}

/** @param {import("../src/engine/protocol").QueryEvent} event */
function show(event) {
  const start = isInLine ? "\n" : "";
  if (event.kind === "output")
    (event.isError ? process.stderr.write.bind(process.stderr) : write)(event.text);
  if (event.kind === "answer") write(`${start}${event.text}${event.fullStop ?? " ;"}\n`);
  if (event.kind === "false") write(`${start}false.\n`);
  if (event.kind === "message") process.stderr.write(`${event.text}\n`);
  if (event.kind === "halted") process.exit(event.status);
}

function follow() {
  for (;;) {
    /** @type {import("../src/engine/protocol").Slice} */
    const { state, events } = JSON.parse(runner.run(1000));
    events.forEach(show);
    if (state === "done") return;
    if (state === "line" || state === "key") runner.reply(state === "key" ? "c" : lines.shift());
  }
}

follow();
for (let line; (line = lines.shift()) !== undefined;) {
  if (line.trim() === "") continue;
  runner.ask("query", line, "answer");
  follow();
  write("\n");
}
