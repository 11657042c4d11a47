// Explanations, the stepper and the pictures.

import { expect, test } from "./site";

const TOTAL = "total([X|Xs], Sum) :-\n    total(Xs, Rest),\n    Sum is X + Rest.";

test("Why? explains a failure, and links to the line", async ({ user, page }) => {
  await user.begin(TOTAL);
  await user.ask("total([4], Sum)");
  await user.button("Why?").click();
  await user.sees("No clause matches total([], Rest)");
  await user.button("main.pl:2").click();
  await expect(user.program).toBeFocused();
  await expect(page.locator(".spotlight")).toHaveText("total(Xs, Rest)");
});

test("the stepper shows the four ports, and lights up each goal", async ({ user, page }) => {
  await user.begin("p(X) :- q(X), r(X).\nq(1).\nq(2).\nr(2).");
  await user.query.fill("p(X)");
  await user.button("Step").click();
  await user.sees("Call (1) p(");
  for (const [port, goal] of [
    ["Call", "q(X)"],
    ["Exit", "q(X)"],
    ["Call", "r(X)"],
    ["Fail", "r(X)"],
    ["Redo", "q(X)"],
  ]) {
    await user.button("Next port").click();
    await expect(page.locator(`.spotlight.${port}`)).toHaveText(goal);
  }
  await user.button("Finish").click();
  await user.sees("X = 2.");
  await user.ask("p(X)");
  await expect(user.entry.locator(".flow")).toHaveText("X = 2.");
});

test("a search tree can be panned, folded and saved", async ({ user, page }) => {
  await user.open();
  await user.query.fill("ancestor(ada, X)");
  await user.button("Search tree").click();
  const [nodes, stage] = [page.getByRole("treeitem"), page.locator(".stage")];
  await expect(nodes.first()).toHaveAccessibleName(/^ancestor\(ada, X\)/);
  const count = await nodes.count();

  const before = await stage.evaluate((it) => it.scrollLeft);
  const { x, y } = (await stage.boundingBox())!;
  await page.mouse.move(x + 100, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + 160, y + 8, { steps: 3 });
  await page.mouse.up();
  expect(await stage.evaluate((it) => it.scrollLeft)).toBe(before - 60);

  await nodes.first().click();
  await expect(nodes).toHaveCount(1);
  await page.keyboard.press("ArrowRight");
  await expect(nodes).toHaveCount(count);
  expect((await user.download(user.button("Save"))).text).toMatch(/^<svg .*ancestor\(ada, X\)/s);
});

test("each answer's proof is drawn", async ({ user, page }) => {
  await user.begin("proof(own).\np(X) :- q(X).\nq(1).");
  await user.query.fill("p(X).");
  await user.button("Proof").click();
  await user.sees("X = 1");
  await expect(page.getByRole("treeitem")).toHaveText([/p\(1\)/, /q\(1\)/]);
});

test("use_rendering draws the values that suit each renderer", async ({ user, page }) => {
  await user.begin(
    ":- use_rendering(svgtree).\n:- use_rendering(table, [header(row(name, age))]).\n:- use_rendering(chess).",
  );
  await user.ask("Q = [2, 4, 1, 3], R = [ada-36, 'Ben'-7], T = s(np, vp(v)), N = [7], C = f(C)");
  await expect(page.locator(".chess tr")).toHaveCount(4);
  await expect(page.locator(".chess tr").first().locator("td")).toHaveText(["", "", "♛", ""]);
  await expect(page.locator(".table tr")).toHaveText(["nameage", "ada36", "'Ben'7"]);
  await expect(page.getByRole("treeitem")).toHaveText(["s", "np", "vp", "v"]);
  await expect(page.locator(".grid")).toHaveCount(2);
});

for (const [title, shown, count] of [
  ["Eight queens", ".chess td:text('♛')", 8],
  ["N queens, without repeats", ".chess td:text('♛')", 8],
  ["Counting and timing N queens", "figure img", 2],
  ["SEND + MORE = MONEY", ".answer:has-text('S = 9')", 1],
  ["The knight's tour", "figure img", 1],
  ["Sudoku", ".sudoku td", 81],
  ["A grammar with parse trees", "[role=tree]", 1],
] as const) {
  test(`the example “${title}” runs`, async ({ user, page }) => {
    await user.open();
    await user.button("Examples").click();
    await page.getByRole("link", { name: title, exact: true }).click();
    await page.waitForURL(/example=/);
    await user.query.press("Enter");
    await expect(user.entry.locator(shown)).toHaveCount(count);
    await expect(page.locator(".message, .problems li")).toHaveCount(0);
  });
}
