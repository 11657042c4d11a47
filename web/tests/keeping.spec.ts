// Nothing is lost, and nothing gets in.

import { readFileSync } from "node:fs";

import { User, expect, fragment, linkTo, test } from "./site";

const KEY = "hornbook /course/prolog/ ";

const fixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

async function openWithSaved(user: User, text: string) {
  await user.open();
  await user.page.evaluate(([key, text]) => localStorage.setItem(key, text), [KEY, text]);
  await user.open();
}

async function holdsTheFixture(user: User) {
  await expect(user.program).toHaveText("f('é😀').");
  await expect(user.query).toHaveText("p(X).");
  await user.button("Check").click();
  await user.sees("1 of 1 pass");
}

test("a link of version 1 opens", async ({ user }) => {
  await user.open(fixture("link-v1.txt").trim());
  await holdsTheFixture(user);
});

test("saved work of version 1 opens", async ({ user, page }) => {
  await openWithSaved(user, fixture("saved-v1.json"));
  await holdsTheFixture(user);
  await user.query.press("ArrowUp");
  await expect(user.query).toHaveText("f(Earlier).");
  page.on("dialog", (dialog) => dialog.accept());
  await user.button("My work").click();
  await user.button("Start this again").click();
  await expect(user.program).toHaveText("% Start here.");
});

test("work outlasts a reload, a link, an example and another course", async ({
  user,
  page,
  site,
}) => {
  await user.open();
  await user.program.fill("mine.");
  await page.goto(user.home + linkTo({ "family.pl": "theirs." }));
  await expect(user.program).toHaveText("theirs.");
  await user.program.fill("theirs, changed.");
  for (const address of [`${user.home}?example=family`, `${site.origin}/other/`]) {
    await page.goto(address);
    await expect(user.program).toContainText("Welcome");
    await user.program.fill("elsewhere.");
  }
  await user.open("index.html?utm_source=mail");
  await expect(user.program).toHaveText("mine.");
  await user.button("My work").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(3);
  await page.getByRole("link", { name: "From a link" }).click();
  await expect(user.program).toHaveText("theirs, changed.");
});

test("two tabs keep each other's changes", async ({ user, context }) => {
  const second = new User(await context.newPage(), user.home);
  await user.open();
  await second.open();
  await user.program.fill("first.");
  await expect(second.program).toHaveText("first.");
  await second.choose("more.pl", "second.");
  await expect(user.button("more.pl")).toBeVisible();
  await user.ask("first");
  await second.page.reload();
  await second.button("more.pl").click();
  await expect(second.program).toHaveText("second.");
  await expect(user.program).toHaveText("first.");
});

test("the page says when it cannot save, and when it can again", async ({ user, page }) => {
  await user.open();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 10; key++) {
      try {
        localStorage.setItem(`filler ${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await user.program.fill("mine.");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await page.evaluate(() => localStorage.clear());
  await user.program.fill("mine, still.");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("saved work that is damaged or newer is not written over", async ({ user, page }) => {
  for (const [text, said] of [
    ['{"version":1,"files":[{"na', "damaged"],
    ['{"version":2}', "newer Hornbook"],
  ]) {
    await openWithSaved(user, text);
    await expect(user.notices).toContainText(said);
    await user.program.fill("mine.");
    expect(await page.evaluate(() => Object.values(localStorage))).toContain(text);
  }
});

test("a link runs nothing until it is asked to", async ({ user, page }) => {
  await user.open(
    linkTo({ "main.pl": ":- write(ran).\n:- repeat, fail.\np(X)." }, { query: "p(1)" }),
  );
  await expect(page.locator(".problems li")).toContainText(["Singleton"]);
  await expect(page.getByRole("log")).toHaveText("");
  await expect(user.button("Stop")).toBeDisabled();
});

test("a damaged or oversized link or file gets a message", async ({ user }) => {
  const good = linkTo({ "main.pl": "p(1)." });
  for (const [address, said] of [
    [good.slice(0, -5), "it is damaged"],
    ["#v1.%%%", "it is damaged"],
    [fragment({ files: [{ name: "../x", text: 1 }] }), "it is damaged"],
    [fragment({}, 2), "a newer Hornbook"],
    [linkTo({ "main.pl": "a".repeat(50_000_000) }), "more than 2 MB"],
  ]) {
    await user.open(address);
    await expect(user.notices).toContainText(said);
  }
  for (const [name, content, said] of [
    ["big.pl", "a.\n".repeat(1_000_000), "big.pl: it is larger than 2 MB"],
    ["lab.pl", "%PDF-1.4", "lab.pl: it is a PDF document"],
    ["lab.swinb", "p(1).", "lab.swinb: it is not a SWISH notebook"],
  ]) {
    await user.choose(name, content);
    await expect(user.notices).toContainText(said);
  }
});

test.describe(() => {
  // The policy is a second line of defence, and must not hide a hole in the first.
  test.use({ bypassCSP: true });

  test("output, names, drawings and prose stay text", async ({ user, page }) => {
    const attack = "<img src=x onerror=window.hit=1>";
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="top.hit=1"><script>top.hit=1</script></svg>`;
    const prose = `${attack}<script>window.hit=1</script><a href="javascript:window.hit=1">go</a><iframe srcdoc="${attack}"></iframe><style>*{display:none}</style><form id=page></form><img src="http://elsewhere.invalid/a.png">`;
    const cells = `<div class="nb-cell html">${prose}</div><div class="nb-cell markdown">${prose.replaceAll("<", "&lt;")} [go](javascript:window.hit=1)</div>`;
    await user.open(
      linkTo({
        [`${attack}.pl`]: `:- use_rendering(table).\n:- use_rendering(svgtree).\n'${attack}'(X).`,
        "notes.swinb": `<div class="notebook">${cells}</div>`,
      }),
    );
    await user.ask(
      `A = '${attack}', write(A), B = f(A), C = [[A]], tell('a.svg'), write('${svg}'), told`,
    );
    await user.sees(`Loaded ${attack}.pl`, `A = '${attack}'`);
    await expect(page.getByRole("treeitem").last()).toHaveText(`'${attack}'`);
    await user.button("notes.swinb").click();
    for (const link of await page.locator(".notebook a", { hasText: "go" }).all())
      await link.click();
    await expect(
      page.locator(".notebook :is(script, iframe, style, form, [onerror], [href^=java])"),
    ).toHaveCount(0);
    expect(await page.evaluate(() => "hit" in window)).toBe(false);
  });
});

test("the page's policy allows no script but its own", async ({ user, page }) => {
  await user.open();
  await expect(page.addScriptTag({ content: "window.hit = 1" })).rejects.toThrow(
    /Content Security Policy/,
  );
});
