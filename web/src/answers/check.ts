// Checks the program against a handout, in a worker of its own, and lists the verdicts.

import { fill, h, reason } from "../dom";
import { Connection } from "../engine/connection";
import { handoutFacts, handoutMarks, handoutQueries } from "../engine/local";
import type { HandoutQuery, Marks, Program, TextFile, Verdict } from "../engine/protocol";
import type { Entry } from "./entry";
import { scroller, tableView } from "./pictures";

/** The marker stops a query at five seconds. This is for one that it cannot stop. */
const PATIENCE_SECONDS = 8;
const MOST_SHOWN = 2000;

function field(name: string, text: string | null): HTMLElement[] {
  if (!text) return [];
  const shown = text.length > MOST_SHOWN ? `${text.slice(0, MOST_SHOWN)} …` : text;
  return [h("dt", {}, name), h("dd", {}, h("pre", {}, shown))];
}

function verdictView(
  { query, expected, hidden }: HandoutQuery,
  { passed, shown, problem }: Verdict,
): HTMLElement {
  return h(
    "li",
    { class: passed ? "passed" : "failed" },
    h("b", {}, passed ? "✓ Passes" : "✗ Differs"),
    " ",
    hidden ? "A hidden query" : h("code", {}, query),
    !passed &&
      !hidden &&
      h(
        "dl",
        {},
        ...field("expected", expected),
        ...field("got", shown),
        ...field("stopped", problem),
      ),
  );
}

function marksView({ score, outOf, questions }: Marks): HTMLElement[] {
  const figure = (points: number): string => String(Number(points.toFixed(2)));
  const rows = questions.map((it) => [it.name, figure(it.score), figure(it.points)]);
  return [
    scroller("Points for each question", tableView(["question", "score", "out of"], rows)),
    h("p", { class: "remark strong" }, `${figure(score)} of ${figure(outOf)} points.`),
  ];
}

export async function check(
  module: WebAssembly.Module,
  program: Program,
  handout: TextFile,
  entry: Entry,
  stop: AbortSignal,
): Promise<void> {
  const [queries, facts] = [handoutQueries(handout.text), handoutFacts(handout.text)];
  const [list, loading] = [h("ol", { class: "verdicts" }), h("div")];
  const warning = (text: string): HTMLElement => h("p", { class: "message warning" }, text);
  entry.add(...facts.remarks.map(warning), loading, list);
  let connection: Connection | undefined;
  let refusal: string | undefined;
  stop.addEventListener("abort", () => connection?.end("it was stopped"));

  // As under --check, the queries share one Prolog until one of them brings it down.
  async function verdictOn(index: number): Promise<Verdict> {
    if (!connection?.isAlive) {
      connection = new Connection(module);
      const begun = await connection.call(
        (it) => it.beginCheck(program, handout.text),
        PATIENCE_SECONDS,
      );
      refusal = begun.refusal;
      if (refusal) throw new Error(refusal);
      fill(loading, begun.problem && warning(`While loading: ${begun.problem}`));
    }
    return connection.call((it) => it.verdict(index), PATIENCE_SECONDS);
  }

  const verdicts: Verdict[] = [];
  entry.element.classList.add("running");
  for (const [index, query] of queries.entries()) {
    const verdict = await verdictOn(index).catch((thrown) => ({
      passed: false,
      shown: "",
      problem: reason(thrown),
    }));
    if (stop.aborted || refusal) break;
    verdicts.push(verdict);
    list.append(verdictView(query, verdict));
  }
  connection?.end("the check is over");
  entry.element.classList.remove("running");
  if (stop.aborted || refusal)
    return entry.note(refusal ? `Cannot check: ${refusal}.` : "Stopped.", "strong");

  const marks = handoutMarks(handout.text, verdicts);
  fill(
    list,
    ...marks.verdicts.map(
      (verdict, index) => queries[index] && verdictView(queries[index], verdict),
    ),
  );
  entry.note(
    `${marks.verdicts.filter((it) => it.passed).length} of ${queries.length} pass.`,
    "strong",
  );
  if (facts.hasPoints) entry.add(...marksView(marks));
}
