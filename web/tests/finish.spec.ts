// The keyboard, screen readers, phones, dark colours, and the size of the first load.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";

import { expect, test } from "./site";

const NOTEBOOK = readFileSync(new URL("fixtures/week3.swinb", import.meta.url), "utf8");

async function isAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    ),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
] as const) {
  test(`axe finds nothing serious in ${colorScheme} colours at ${width} pixels`, async ({
    user,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 760 });
    await user.open();
    await isAccessible(page);

    await user.program.fill(":- use_rendering(chess).\np(X, Y) :- q(X), 'a' = \"b\". % c\nq(1).");
    await user.choose("lab.txt", "?- q(X).\nX = 1.\n\n?- q(2).\ntrue.\n");
    await user.button("Check").click();
    await user.sees("1 of 2 pass");
    await user.ask("p(1, 2)");
    await user.button("Why?").click();
    await user.sees("Why:");
    await user.ask("Q = [2, 4, 1, 3]");
    await user.ask("use_module(library(plot)), bar_plot([a-1]), search_tree(p(_, _)), read(_)");
    await expect(page.getByLabel("Input")).toBeVisible();
    await isAccessible(page);

    await page.getByLabel("Table").check();
    await user.query.fill("q(X)");
    await user.button("Step").click();
    await user.button("Next port").click();
    await user.button("Next port").click();
    await user.sees("X = 1");
    await user.choose("week3.swinb", NOTEBOOK);
    await user.button("Run cell 5").click();
    await expect(user.button("Next")).toBeVisible();
    await isAccessible(page);

    for (const name of ["Examples", "My work", "Share", "Help", "New"]) {
      await user.button(name).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      await isAccessible(page);
      await page.keyboard.press("Escape");
    }
  });
}

test("the keyboard alone reaches everything, and is never trapped", async ({ user, page }) => {
  await user.open();
  await page.keyboard.press("Enter");
  await user.sees("Who = ada");
  const reached = new Set<string>();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    reached.add(
      await page.evaluate(
        () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent ?? "",
      ),
    );
  }
  expect([...reached]).toEqual(
    expect.arrayContaining(["Program", "Query", "Next", "Stop", "Examples", "Open", "Step"]),
  );

  await user.button("Next").focus();
  await page.keyboard.press("Enter");
  await user.sees("Who = omar");
  await expect(user.button("Next")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(user.query).toBeFocused();
});

test("all that a visit can load is at most 2.5 MB compressed, and the engine is fetched once", async ({
  user,
  site,
}) => {
  await user.open();
  await user.query.press("Enter");
  await user.sees("Who = ada");
  expect(site.requests.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  const files = readdirSync(new URL("../dist", import.meta.url), {
    recursive: true,
    withFileTypes: true,
  });
  const sizes = files
    .filter((it) => it.isFile())
    .map((it) => gzipSync(readFileSync(`${it.parentPath}/${it.name}`)).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2_500_000);
});
