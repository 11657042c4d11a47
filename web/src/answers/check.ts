// Checks the program against a handout, in a worker of its own, and lists the verdicts.

import { fill, h, reason } from "../dom";
import { Connection } from "../engine/connection";
import { handoutQueries } from "../engine/local";
import type { HandoutQuery, Program, TextFile, Verdict } from "../engine/protocol";
import type { Entry } from "./entry";

/** The marker stops a query at five seconds. This is for one that it cannot stop. */
const PATIENCE_SECONDS = 8;
const MOST_SHOWN = 2000;

function field(name: string, text: string | null): HTMLElement[] {
  if (!text) return [];
  const shown = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)} …` : text;
  return [h("dt", {}, name), h("dd", {}, h("pre", {}, shown))];
}

function verdictView(
  { query, expected }: HandoutQuery,
  { passed, shown, problem }: Verdict,
): HTMLElement {
  return h(
    "li",
    { class: passed ? "passed" : "failed" },
    h("b", {}, passed ? "✓ Passes" : "✗ Differs"),
    " ",
    h("code", {}, query),
    !passed &&
      h(
        "dl",
        {},
        ...field("expected", expected),
        ...field("got", shown),
        ...field("stopped", problem),
      ),
  );
}

export async function check(
  module: WebAssembly.Module,
  program: Program,
  handout: TextFile,
  entry: Entry,
  stop: AbortSignal,
): Promise<void> {
  const queries = handoutQueries(handout.text);
  const list = h("ol", { class: "verdicts" });
  const loading = h("div");
  entry.add(loading, list);
  let connection: Connection | undefined;
  stop.addEventListener("abort", () => connection?.end("it was stopped"));

  // As under --check, the queries share one Prolog until one of them brings it down.
  async function verdictOn(index: number): Promise<Verdict> {
    if (!connection?.isAlive) {
      connection = new Connection(module);
      const problem = await connection.call(
        (it) => it.beginCheck(program, handout.text),
        PATIENCE_SECONDS,
      );
      fill(loading, problem && h("p", { class: "message warning" }, `While loading: ${problem}`));
    }
    return connection.call((it) => it.verdict(index), PATIENCE_SECONDS);
  }

  let passed = 0;
  entry.element.classList.add("running");
  for (const [index, query] of queries.entries()) {
    const verdict = await verdictOn(index).catch((thrown) => ({
      passed: false,
      shown: "",
      problem: reason(thrown),
    }));
    if (stop.aborted) break;
    passed += Number(verdict.passed);
    list.append(verdictView(query, verdict));
  }
  connection?.end("the check is over");
  entry.element.classList.remove("running");
  entry.note(stop.aborted ? "Stopped." : `${passed} of ${queries.length} pass.`, "strong");
}
