// Notebooks, handouts, links, a teacher's files, embedding, and use with no connection.

import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";

import { expect, linkTo, test } from "./site";

const NOTEBOOK = readFileSync(new URL("fixtures/week3.swinb", import.meta.url), "utf8");
const HANDOUT = "Write p/1.\n\n?- p(X).\nX = 1 ;\nX = 2.\n\n?- p(3).\nfalse.\n\n?- q.\ntrue.\n";

test("a notebook shows its prose, and its cells are edited and run", async ({ user, page }) => {
  await user.open();
  await user.choose("week3.swinb", NOTEBOOK);
  await expect(page.getByRole("heading", { name: "Week 3" })).toBeVisible();
  await expect(page.locator(".notebook em")).toHaveText("double");
  await user.button("Run cell 5").click();
  await expect(page.getByLabel("Answers of cell 5").locator(".answer")).toHaveText("Y = 2");

  await page.getByLabel("Program in cell 2").fill("small(X) :- X = 5, X > 3.");
  await page.getByLabel("Query in cell 5").press("Enter");
  await expect(page.getByLabel("Answers of cell 5")).toHaveText("Y = 10.");
  await user.ask("double(D)");
  await user.sees("D = 10.");
  const edited = NOTEBOOK.replace("member(X, [1, 2, 3]), X &lt; 3", "X = 5, X &gt; 3");
  expect((await user.download()).text).toBe(edited);

  await page.getByLabel("Program in cell 4").fill("double(Y) :- smal(Y).");
  await expect(page.locator(".problems li")).toHaveText([/smal\/1/]);
});

test("Check shows which queries of a handout pass", async ({ user }) => {
  await user.begin("p(1). p(2). p(3).\nq :- repeat, fail.");
  await user.button("More").click();
  await user.choose("lab.txt", HANDOUT, "Attach a handout");
  await user.button("Check").click();
  await user.sees("0 of 3 pass", "X = 3", "it did not end within 5 s");
  await user.program.fill("p(1). p(2).\nq :- catch((tell(x), fail), _, true).");
  await user.button("Check").click();
  await user.sees("3 of 3 pass");
});

const marking = (name: string) =>
  readFileSync(new URL(`../../examples/marking/${name}`, import.meta.url), "utf8");

test("Check gives the points of a version 2 handout, and a link leaves out what is hidden", async ({
  user,
  site,
  page,
}) => {
  for (const name of ["model.pl", "handout.txt", "roads.pl", "more_roads.pl"]) {
    site.files.set(`/course/prolog/week4/${name}`, marking(name));
  }
  await user.open("?open=week4/model.pl&open=week4/handout.txt");
  await user.button("Check").click();
  await user.sees("5 of 5 pass", "A hidden query", "10 of 10 points");
  await expect(user.entry).not.toContainText("yew");

  await user.program.fill(
    marking("model.pl").replace(/^backwards.*/ms, "backwards(A, B) :- reverse(A, B)."),
  );
  await user.button("Check").click();
  await user.sees("reverse/2", "8 of 10 points");

  await user.button("Share").click();
  const { hash } = new URL(await page.getByLabel("Link").inputValue());
  expect(inflateSync(Buffer.from(hash.slice(4), "base64url")).toString()).not.toMatch(
    /yew|more_roads/,
  );
  await user.open(hash);
  await user.button("Check").click();
  await user.sees("5 of 7 points");

  await user.begin("");
  await user.choose("handout.txt", marking("handout.txt"));
  await user.button("Check").click();
  await user.sees("Cannot check: the handout needs the file roads.pl");
});

test("a link holds the files, the query and the handout", async ({ user, page, browser }) => {
  await user.open(linkTo({ "main.pl": ":- [more].", "more.pl": "p(1). p(2). q. % é😀" }));
  await user.choose("lab.txt", HANDOUT);
  await user.query.fill("p(X).");
  await user.button("Share").click();
  const link = await page.getByLabel("Link").inputValue();

  const other = await browser.newPage();
  await other.goto(link);
  await expect(other.getByLabel("Query")).toHaveText("p(X).");
  await other.getByRole("button", { name: "more.pl" }).click();
  await expect(other.getByLabel("Program")).toHaveText("p(1). p(2). q. % é😀");
  await other.getByRole("button", { name: "Check" }).click();
  await expect(other.getByRole("log")).toContainText("3 of 3 pass");
  await other.close();
});

test("?open= opens a teacher's files, and follows their corrections", async ({
  user,
  site,
  page,
}) => {
  const publish = (name: string, text: string) =>
    site.files.set(`/course/prolog/week3/${name}`, text);
  publish("lab.pl", "p(0).");
  publish("lab.txt", HANDOUT);
  publish("notes.swinb", NOTEBOOK);
  await user.open("?open=week3/lab.pl&open=week3/lab.txt&query=p(X)");
  await expect(user.program).toHaveText("p(0).");
  await expect(user.query).toHaveText("p(X)");
  await expect(user.button("Check")).toBeVisible();

  publish("lab.pl", "p(1).");
  await page.reload();
  await expect(user.program).toHaveText("p(1).");

  await user.program.fill("p(mine).");
  publish("lab.pl", "p(2).");
  await page.reload();
  await expect(user.program).toHaveText("p(mine).");
  await expect(user.notices).toContainText("has been corrected");
  await user.button("lab-corrected.pl").click();
  await expect(user.program).toHaveText("p(2).");

  await user.open("?open=week3/notes.swinb");
  await expect(page.getByRole("heading", { name: "Week 3" })).toBeVisible();
});

test("?open= refuses another site, and says what is missing", async ({ user }) => {
  await user.open("?open=//elsewhere.invalid/lab.pl");
  await expect(user.notices).toContainText("only files of this page's own site");
  await user.open("?open=week9.pl");
  await expect(user.notices).toContainText("Cannot open week9.pl: there is no such file");
});

test("two embeds in course notes keep their own work", async ({ site, page }) => {
  const frame = (name: string) =>
    `<iframe id=${name} width=600 height=420 src="prolog/?embed&open=../${name}.pl"></iframe>`;
  site.files.set("/course/notes", frame("one") + frame("two"));
  site.files.set("/course/one.pl", "p(1).").set("/course/two.pl", "p(2).");
  await page.goto(`${site.origin}/course/notes`);
  const [one, two] = [page.frameLocator("#one"), page.frameLocator("#two")];
  await one.getByLabel("Program").fill("p(mine).");
  await expect(one.getByRole("banner")).toBeHidden();
  await page.reload();
  await expect(two.getByLabel("Program")).toHaveText("p(2).");
  await one.getByLabel("Query").fill("p(X)");
  await one.getByLabel("Query").press("Enter");
  await expect(one.getByRole("log")).toContainText("X = mine.");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit it works with no connection", async ({ user, site, page }) => {
    site.files.set("/course/prolog/lab.pl", "p(1).");
    await user.open("?open=lab.pl");
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => true));
    site.close();
    await page.reload();
    await user.ask("p(X)");
    await user.sees("X = 1.");
    await user.open("?example=send-more");
    await user.query.press("Enter");
    await user.sees("S = 9");
  });
});
