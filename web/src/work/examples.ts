// The programs of the Examples menu, each with queries to try.

import eightQueens from "../../../programs/eight_queens.pl?raw";
import knightsTour from "../../../programs/knights_tour.pl?raw";
import queens from "../../../programs/queens.pl?raw";
import sendMore from "../../../programs/send_more.pl?raw";
import family from "../../examples/family.pl?raw";
import grammar from "../../examples/grammar.pl?raw";
import sudoku from "../../examples/sudoku.pl?raw";
import { suggestedQueries } from "../engine/local";
import { type Shared, workOn } from "./work";

export interface Example {
  id: string;
  title: string;
  name: string;
  text: string;
  /** In place of those in its comments. */
  queries?: string[];
}

export const FIRST_VISIT: Example = {
  id: "family",
  title: "A family tree",
  name: "family.pl",
  text: family,
};

export const EXAMPLES: Example[] = [
  FIRST_VISIT,
  {
    id: "eight-queens",
    title: "Eight queens",
    name: "eight_queens.pl",
    text: eightQueens,
    queries: [
      "use_rendering(chess), eight_queens(Rows).",
      "aggregate_all(count, eight_queens(_), Count).",
    ],
  },
  {
    id: "distinct-queens",
    title: "N queens, without repeats",
    name: "queens.pl",
    text: queens,
    queries: [
      "use_rendering(chess), distinct_queens(8, Rows).",
      "aggregate_all(count, distinct_queens(8, _), Families).",
      "use_rendering(chess), constrained_queens(30, Rows).",
    ],
  },
  {
    id: "counting-queens",
    title: "Counting and timing N queens",
    name: "queens.pl",
    text: queens,
    queries: ["queens_table(10).", "queens_search."],
  },
  {
    id: "send-more",
    title: "SEND + MORE = MONEY",
    name: "send_more.pl",
    text: sendMore,
    queries: [
      "send_more(merged, [S, E, N, D, M, O, R, Y]).",
      "cryptarithm('FORTY + TEN + TEN = SIXTY', Numbers).",
      "compare_methods.",
    ],
  },
  {
    id: "knights-tour",
    title: "The knight's tour",
    name: "knights_tour.pl",
    text: knightsTour,
    queries: [
      "knights_tour2(8, 8, 1, 1, Tour), save_tour(Tour, 'tour.svg').",
      "knights_tour(5, 6, 1, 1, Tour), print_tour(Tour).",
    ],
  },
  { id: "sudoku", title: "Sudoku", name: "sudoku.pl", text: sudoku },
  { id: "grammar", title: "A grammar with parse trees", name: "grammar.pl", text: grammar },
];

export function workOnExample({ name, text, queries = suggestedQueries(text) }: Example): Shared {
  return workOn(name, text, queries[0]);
}
