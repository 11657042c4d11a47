// The page never hangs.

import { expect, test } from "./site";

const PROGRAM = `
spin(N) :- M is N + 1, spin(M).
deep(N) :- deep(M), N is M + 1.
:- dynamic kept/0.
ok.`;

test("Stop ends a query, says where it was going round, and keeps what was asserted", async ({
  user,
}) => {
  await user.begin(PROGRAM);
  await user.ask("assertz(kept), write(begun), spin(0)");
  await expect(user.entry.locator(".output")).toHaveText("begun");
  await user.button("Stop").click();
  await user.sees("Stopped.", "spin", "main.pl:2");
  await user.ask("kept");
  await user.sees("true.");
});

test("Stop ends a query that sleeps, reads, labels or rests between answers", async ({ user }) => {
  await user.begin(":- use_module(library(clpfd)).");
  for (const goal of [
    "sleep(999)",
    "read(_)",
    "length(L, 30), L ins 1..29, all_different(L), label(L)",
    "repeat",
  ]) {
    await user.ask(`setup_call_cleanup(writeq(a+b), (${goal}), writeq(c+d))`);
    await expect(user.entry.locator(".output")).toHaveText("a+b");
    await user.button("Stop").click();
    await expect(user.button("Stop")).toBeDisabled();
    await expect(user.entry.locator(".flow")).toContainText("c+d");
  }
});

test("a new query takes the place of one that is running", async ({ user }) => {
  await user.begin(PROGRAM);
  await user.ask("spin(0)");
  await user.ask("repeat, fail");
  await user.ask("X = 1");
  await user.sees("X = 1.");
});

test("reading asks for a line in the page, also while loading", async ({ user, page }) => {
  await user.begin(":- write('Name? '), read(X), assertz(name(X)).");
  await user.ask(
    "name(X), read_line_to_string(user_input, _), read_line_to_string(user_input, Y), read(Z)",
  );
  for (const line of ["ada.", "two words"]) {
    await expect(page.getByLabel("Input")).toBeFocused();
    await page.keyboard.type(`${line}\n`);
    await user.sees(line);
  }
  await user.button("No more").click();
  await user.sees("Name? ", "X = ada", 'Y = "two words"', "Z = end_of_file");
});

test("a program that was written for a terminal reads a key, and shows no escape codes", async ({
  user,
  page,
}) => {
  await user.begin("");
  await user.ask("write('\\e[2J\\e[1;31mGo?\\e[0m'), get_single_char(C)");
  await expect(user.entry.locator(".output")).toHaveText("Go?");
  await page.getByLabel("Input").fill("y");
  await user.button("Send").click();
  await user.sees("C = 121.");
});

test("a runaway recursion is explained", async ({ user }) => {
  await user.begin(PROGRAM);
  await user.ask("deep(N)");
  await user.sees("deep", "main.pl:3");
  await user.ask("ok");
  await user.sees("true.");
});

test("endless output is cropped, and the end of long output is shown", async ({ user }) => {
  await user.begin("");
  await user.ask("repeat, write(again), nl, fail");
  await user.sees("cropped");
  await user.button("Stop").click();
  await user.sees("Stopped.");
  expect((await user.entry.textContent())?.length).toBeLessThan(300_000);
  await user.ask("forall(between(1, 100000, N), writeln(N))");
  await user.sees("cropped", "99999\n100000\ntrue.");
});

test("a worker that does not stop is replaced, with the program loaded", async ({ user }) => {
  await user.begin(PROGRAM);
  // The output comes once the endless cleanup is in place, so Stop cannot arrive before it.
  await user.ask("assertz(kept), setup_call_cleanup(true, (write(begun), spin(0)), spin(0))");
  await expect(user.entry.locator(".output")).toHaveText("begun");
  await user.button("Stop").click();
  await user.sees("Asserted facts were lost", /lost\.Loaded main\.pl/);
  await user.ask("ok, \\+ kept");
  await user.sees("true.");
});

test("a worker that dies is replaced", async ({ user, page }) => {
  await user.begin(PROGRAM);
  await user.ask("write(begun), spin(0)");
  await expect(user.entry.locator(".output")).toHaveText("begun");
  for (const worker of page.workers())
    await worker.evaluate(() => void setTimeout(() => self.close()));
  await user.sees("Asserted facts were lost");
  await user.ask("ok");
  await user.sees("true.");
});
