// The engine's instance on the page's own thread. It reads text, and never runs a program.

import init, * as engine from "../../generated/hornbook";
import address from "../../generated/hornbook_bg.wasm?url";
import type { Cell, HandoutFacts, HandoutQuery, Marks, Tree, Verdict } from "./protocol";

export {
  indentation,
  isProgram,
  suggestedQueries,
  tokens,
  withCellText,
} from "../../generated/hornbook";

/** Gives the compiled engine, for the workers to share. */
export async function startEngine(): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status} for its engine`);
  // Compiling a stream needs a type that not every file server sends.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });
  return module;
}

// Each of these throws the reason if it is given no such text, notebook or handout.

export function decode(name: string, bytes: Uint8Array): { text: string; remark: string | null } {
  return JSON.parse(engine.decode(name, bytes)) as { text: string; remark: string | null };
}

export function notebookCells(file: string, html: string): Cell[] {
  return JSON.parse(engine.notebookCells(file, html)) as Cell[];
}

export function handoutQueries(handout: string): HandoutQuery[] {
  return JSON.parse(engine.handoutQueries(handout)) as HandoutQuery[];
}

export function handoutFacts(handout: string): HandoutFacts {
  return JSON.parse(engine.handoutFacts(handout)) as HandoutFacts;
}

export function handoutMarks(handout: string, verdicts: Verdict[]): Marks {
  return JSON.parse(engine.handoutMarks(handout, JSON.stringify(verdicts))) as Marks;
}

/** A handout without its hidden questions, and the files that it still needs. */
export function studentCopy(handout: string): { text: string; given: string[] } {
  return JSON.parse(engine.studentCopy(handout)) as { text: string; given: string[] };
}

export function treeSvg(tree: Tree, folded: Set<number>): string {
  return engine.treeSvg(JSON.stringify(tree), Uint32Array.from(folded));
}
