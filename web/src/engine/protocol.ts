// The shapes of what crosses to and from the engine. web/binding makes and reads them.

export interface TextFile {
  name: string;
  text: string;
}

export interface Program {
  files: TextFile[];
  /** The file that the user is looking at. */
  open: string;
  /** If that is a notebook, the cell whose program is meant. */
  cell?: number;
}

/** A line and a column, both from 1. Columns count characters, not UTF-16 units. */
export type Position = [number, number];

export interface Place {
  file: string;
  start: Position;
  end: Position;
}

export interface Label {
  place: Place;
  text: string;
  /** The line: before the place, in it, and after it. */
  excerpt: [string, string, string];
}

export interface Fix {
  title: string;
  edits: { place: Place; text: string }[];
}

export interface Message {
  kind: "message";
  severity: "error" | "warning" | "note" | "why";
  text: string;
  help: string | null;
  labels: Label[];
  fixes: Fix[];
}

export interface Port {
  kind: "port";
  port: "Call" | "Exit" | "Redo" | "Fail" | "Exception";
  depth: number;
  goal: string;
  place: Place | null;
}

export interface Tree {
  nodes: { look: string; text: string; note: string; children: number[] }[];
}

export interface Grid {
  kind: "grid";
  name: string;
  style: "chess" | "sudoku" | "table";
  header: string[];
  rows: string[][];
}

export type Picture =
  { kind: "svg"; name: string; svg: string } | { kind: "tree"; name: string; tree: Tree } | Grid;

export interface Answer {
  kind: "answer";
  text: string;
  /** Only the last answer has one. */
  fullStop: string | null;
  names: string[];
  values: string[];
  constraints: string[];
  drawings: Picture[];
}

export type QueryEvent =
  | { kind: "output"; text: string; isError: boolean }
  | { kind: "cropped" }
  | { kind: "false"; hasReason: boolean }
  | { kind: "stopped" }
  | { kind: "halted"; status: number }
  /** The program has written it. It has no text if it is binary or too large. */
  | { kind: "file"; name: string; text: string | null }
  | Answer
  | Message
  | Picture
  | Port;

export interface Slice {
  /** A query rests after the answers that were wanted, and may wait for a line or a tracer's key. */
  state: "running" | "sleeping" | "resting" | "line" | "key" | "done";
  events: QueryEvent[];
}

export type Way = "answer" | "step" | "searchTree" | "proof";

export interface Predicate {
  name: string;
  arity: number;
  isOwn: boolean;
}

export interface Help {
  signatures: string[];
  text: string;
  examples?: string;
}

export interface HandoutQuery {
  /** Empty if it is hidden, and so is `expected`. */
  query: string;
  expected: string;
  hidden: boolean;
}

export interface HandoutFacts {
  /** The teacher's files, which are loaded with the program. */
  given: string[];
  /** Lines that look like mistakes. */
  remarks: string[];
  hasPoints: boolean;
}

export interface Verdict {
  passed: boolean;
  shown: string;
  problem: string | null;
}

export interface Marks {
  score: number;
  outOf: number;
  questions: { name: string; score: number; points: number }[];
  /** A forbidden call fails its whole question, so these may differ from those that were given. */
  verdicts: Verdict[];
}

export interface Cell {
  kind: "markdown" | "html" | "program" | "query";
  /** What messages call it. */
  name: string;
  text: string;
  isTabled: boolean;
}
