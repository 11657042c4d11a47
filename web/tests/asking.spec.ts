// Writing a program and asking about it.

import { expect, linkTo, test } from "./site";

test("a first visit opens on a working example", async ({ user, page }) => {
  await user.open();
  await page.keyboard.press("Enter");
  await user.sees("grandparent(Who, maya).", "Who = ada");
});

test("answers come one, ten or all at a time, with the output between them", async ({ user }) => {
  await user.begin("n(X) :- between(1, 30, X), write(seen(X)).");
  const answers = user.entry.locator(".answer");
  await user.ask("n(X)");
  await expect(answers).toHaveText(["X = 1"]);
  await user.query.press(";");
  await user.sees("seen(1)X = 1 ;seen(2)X = 2");
  await user.button("Next 10").click();
  await expect(answers).toHaveCount(12);
  await user.button("All").click();
  await expect(answers.last()).toHaveText("X = 30.");
  await expect(user.button("Stop")).toBeDisabled();
});

test("answers come as a table, with their constraints", async ({ user, page }) => {
  await user.begin("");
  await page.getByLabel("Table").check();
  await user.ask("member(X-Y, [a-1, b-_]), dif(Y, 2).");
  await user.button("All").click();
  await expect(user.entry.getByRole("row")).toHaveText(["XYconstraints", "a1", "b_dif(Y, 2)"]);
});

test("the arrow keys recall earlier queries, also after a reload", async ({ user, page }) => {
  await user.begin("");
  await user.ask("X = 1");
  await user.ask("X = 2");
  await user.sees("X = 2.");
  await page.reload();
  await user.query.fill("draft");
  for (const [key, text] of [
    ["ArrowUp", "X = 2"],
    ["ArrowUp", "X = 1"],
    ["ArrowDown", "X = 2"],
    ["ArrowDown", "draft"],
  ]) {
    await user.query.press(key);
    await expect(user.query).toHaveText(text);
  }
});

test("what a query asserts stays until the program changes", async ({ user }) => {
  await user.begin(":- dynamic seen/1.");
  await user.ask("assertz(seen(1))");
  await user.sees("Loaded main.pl", "true.");
  await user.ask("seen(X)");
  await user.sees("X = 1.");
  await user.program.fill(":- dynamic seen/1. % changed");
  await user.ask("seen(X)");
  await user.sees("Reloaded main.pl", "false.");
});

test("the editor highlights, indents and matches brackets", async ({ user, page }) => {
  await user.begin("");
  await user.program.click();
  await page.keyboard.type("p(X) :- % 😀\n(   X = ')'\n;   q\n).\nq.");
  expect((await user.download()).text).toBe("p(X) :- % 😀\n    (   X = ')'\n    ;   q\n    ).\nq.");
  await expect(page.locator("#source .tok-variableName")).toHaveText(["X", "X"]);
  await user.program.focus();
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await expect(page.locator(".cm-matchingBracket")).toHaveText(["(", ")"]);
});

test("names are completed, and explained on hover", async ({ user, page }) => {
  await user.begin("grandparent(a, b).\nlong(L) :- length(L, 9).");
  await user.query.pressSequentially("grandp");
  await expect(page.getByRole("option")).toHaveText(["grandparent/2 "]);
  await expect(async () => {
    await user.query.press("Control+Space");
    await page.getByRole("option").click({ timeout: 2000 });
    await expect(user.query).toHaveText("grandparent", { timeout: 1000 });
  }).toPass();
  await user.program.getByText("length").hover();
  await expect(page.locator(".help-card")).toContainText("length(?List, ?Length)");
});

test("a mistake is underlined while typing, and fixed with one click", async ({ user, page }) => {
  await user.begin("");
  for (const [wrong, underlined, right] of [
    ["p('😀', X) :- X <= 1.", "<=", "p('😀', X) :- X =< 1."],
    ["parent(a, b).\np :- parnet(a, b).", "parnet(a, b)", "parent(a, b).p :- parent(a, b)."],
  ]) {
    await user.program.fill(wrong);
    await expect
      .poll(async () => (await page.locator(".cm-lintRange").allTextContents()).join(""))
      .toBe(underlined);
    await page.locator(".problems .fix").first().click();
    await expect(user.program).toHaveText(right);
    await expect(page.locator(".cm-lintRange")).toHaveCount(0);
  }
});

test("files consult one another, whichever of them is open", async ({ user }) => {
  await user.open(
    linkTo({ "facts.pl": "f(1).", "main.pl": ":- [facts].\np(X) :- f(X).", "other.pl": "p(2)." }),
  );
  await user.ask("assertz(kept), p(X)");
  await user.sees("Loaded main.pl", "X = 1.");
  await user.button("main.pl").click();
  await user.ask("kept");
  await user.sees("true.");
  await user.button("other.pl").click();
  await user.ask("p(X)");
  await user.sees("X = 2.");
});

test("files are opened, dropped, made, renamed, removed and downloaded", async ({ user, page }) => {
  await user.begin("mine.");
  await user.choose("café.pl", Buffer.from("a('café').\r\nb.\r\n", "latin1"));
  await expect(user.notices).toContainText("was read as windows-1252");
  expect(await user.download()).toEqual({ name: "café.pl", text: "a('café').\nb.\n" });

  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["theirs."], "main.pl"));
    return dropped;
  });
  await user.program.dispatchEvent("drop", { dataTransfer });
  await expect(user.program).toHaveText("theirs.");
  await user.button("main-earlier.pl").click();
  await expect(user.program).toHaveText("mine.");

  await user.button("More").click();
  await user.button("Remove main-earlier.pl").click();
  await user.button("Undo").click();
  await user.button("More").click();
  await user.button("Rename main-earlier.pl").click();
  await page.keyboard.type("old.pl\n");
  await expect(user.program).toHaveText("mine.");
  await user.button("New").click();
  await page.keyboard.type("lists\n");
  await expect(page.locator("#tabs button")).toHaveText([
    "main.pl",
    "café.pl",
    "old.pl",
    "lists.pl",
  ]);
});

test("a file that the program writes is kept", async ({ user }) => {
  await user.begin("");
  await user.ask("assertz(kept), tell('out.txt'), write(hello), told");
  await user.sees("Wrote out.txt");
  await user.button("out.txt").click();
  await expect(user.program).toHaveText("hello");
  await user.ask("kept");
  await user.sees("true.");
});

test("numbers are as on a 64-bit system", async ({ user }) => {
  await user.begin("");
  await user.ask(
    "E is exp(1), N is 2^32 + 1, \\+ arg(N, f(a), _), \\+ length([_], N), \\+ sub_atom(ab, N, _, _, _)",
  );
  await user.sees("E = 2.718281828459045,");
});

test("a program of 2,000 lines is checked to its end", async ({ user, page }) => {
  const clauses = Array.from({ length: 1000 }, (_, n) => `p${n}(X) :-\n    p${n + 1}(X).`);
  await user.begin(clauses.join("\n"));
  await expect(page.locator(".problems li")).toHaveText([/Line 2000.*p1000\/1/]);
  await user.program.press("Control+End");
  await page.keyboard.type("\np1000(end).");
  await user.ask("p0(X)");
  await user.sees("X = end.");
});
