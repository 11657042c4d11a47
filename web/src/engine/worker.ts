// A worker's side of the engine. Each call returns at once, unless Prolog is stuck in one built-in.

import { expose } from "comlink";

import { Analysis, Checker, Runner, initSync } from "../../generated/hornbook";
import type { Help, Message, Predicate, Program, Slice, Verdict, Way } from "./protocol";

let runner: Runner | undefined;
let checker: Checker | undefined;
let analysed: { program: string; analysis: Analysis } | undefined;

function analysisOf(of: Program): Analysis {
  const program = JSON.stringify(of);
  if (analysed?.program !== program) {
    analysed?.analysis.free();
    analysed = { program, analysis: new Analysis(program) };
  }
  return analysed.analysis;
}

function started<Job>(job: Job | undefined): Job {
  if (!job) throw new Error("No program is loaded");
  return job;
}

const calls = {
  /** Takes the lock, if there is one, and holds it for as long as this worker lives. */
  async start(module: WebAssembly.Module, lock?: string): Promise<void> {
    initSync({ module });
    if (lock === undefined) return;
    await new Promise((isHeld) => {
      void navigator.locks.request(lock, () => new Promise(() => isHeld(true)));
    });
  },

  holds: (program: Program): boolean => runner?.holds(JSON.stringify(program)) ?? false,
  /** Gives the name of the file that it begins to load. */
  load(program: Program): string {
    runner?.free();
    runner = new Runner(JSON.stringify(program), -60 * new Date().getTimezoneOffset());
    return runner.main();
  },
  ask: (name: string, text: string, way: Way): void => started(runner).ask(name, text, way),
  why: (): void => started(runner).why(),
  run: (wanted: number): Slice => JSON.parse(started(runner).run(wanted)) as Slice,
  reply: (line: string | undefined): void => started(runner).reply(line),
  stop: (): void => started(runner).stop(),

  findings: (program: Program): Message[] =>
    JSON.parse(analysisOf(program).findings()) as Message[],
  predicates: (program: Program): Predicate[] =>
    JSON.parse(analysisOf(program).predicates()) as Predicate[],
  help: (program: Program, name: string): Help[] =>
    JSON.parse(analysisOf(program).help(name)) as Help[],

  /** Gives why the check cannot be made, or else what goes wrong in loading. */
  beginCheck(program: Program, handout: string): { refusal?: string; problem?: string } {
    try {
      checker = new Checker(JSON.stringify(program), handout);
    } catch (thrown) {
      if (typeof thrown === "string") return { refusal: thrown };
      throw thrown;
    }
    return { problem: checker.load() };
  },
  verdict: (index: number): Verdict => JSON.parse(started(checker).verdict(index)) as Verdict,
};

export type Calls = typeof calls;

expose(calls);
