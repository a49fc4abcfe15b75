// Run by tests/cli_report.rs, in the folder where it has written small.html and large.html.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** A test that also fails if the page reports an error or asks for any other file. */
function onPage(name, file, steps) {
  test(name, async () => {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    await steps(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const ids = (page) => page.locator("#rows .id").allTextContents();
const status = (page) => page.getByRole("status").textContent();

async function follow(page, link) {
  const changed = page.evaluate(() => new Promise((done) => addEventListener("hashchange", () => done())));
  await link.press("Enter");
  await changed;
}

onPage("every count leads, by keyboard, to that many sentences", "small.html", async (page) => {
  const links = await page.locator(".kind, .bar, .quality a, .tile[href^='#show']").all();
  assert.ok(links.length > 10);
  for (const link of links) {
    const [count] = (await link.innerText()).match(/\d+/);
    await follow(page, link);
    assert.equal((await ids(page)).length, Number(count), await link.getAttribute("href"));
    assert.equal(await page.locator(":focus").textContent(), "Requirements");
  }
});

onPage("a rule leads to its findings, again after Clear", "small.html", async (page) => {
  const link = page.locator(".rule", { hasText: "unknown-tag" }).getByRole("link");
  await follow(page, link);
  assert.deepEqual(await ids(page), ["NFR-7"]);
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal((await ids(page)).length, 6);
  await link.click();
  assert.deepEqual(await ids(page), ["NFR-7"]);
});

onPage("the map names what is never mentioned", "small.html", async (page) => {
  const absent = await page.locator(".absent h3").allTextContents();
  assert.ok(absent.includes("unused") && !absent.includes("brand"));
});

onPage("the least sure come first, and headings sort", "small.html", async (page) => {
  const byCertainty = await ids(page);
  assert.deepEqual([byCertainty[0], byCertainty.at(-1)], ["NFR-3", "NFR-7"]);
  const heading = page.getByRole("button", { name: /^Id/ });
  await heading.press("Enter");
  assert.deepEqual(await ids(page), ["FR-1", "FR-2", "NFR-1", "NFR-2", "NFR-3", "NFR-7"]);
  await heading.press("Space");
  assert.equal((await ids(page))[0], "NFR-7");
  assert.equal(await page.locator("[aria-sort=descending]").textContent(), "Id");
});

onPage("search ignores case and accents, and markup stays text", "small.html", async (page) => {
  await page.getByLabel("Search").fill("typed CAFE");
  assert.deepEqual(await ids(page), ["NFR-7"]);
  assert.ok((await page.locator("#rows .text").textContent()).includes(process.env.MARKUP));
  assert.equal(await page.locator("img").count(), 0);
});

onPage("the page is dark on a dark screen, and white on paper", "small.html", async (page) => {
  const brightness = async (media) => {
    await page.emulateMedia(media);
    return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  };
  assert.ok((await brightness({ colorScheme: "light" })) > 200);
  assert.ok((await brightness({ colorScheme: "dark" })) < 50);
  assert.equal(await brightness({ media: "print" }), 255);
  assert.ok(await page.getByRole("search").isHidden());
});

onPage("20,000 requirements are paged, searched and printed", "large.html", async (page) => {
  await page.getByRole("button", { name: /^Id/ }).click();
  await page.getByRole("button", { name: "Next" }).click();
  assert.equal(await status(page), "20,000 in all. Showing 101 to 200.");
  assert.equal((await ids(page))[0], "FR-100");
  await page.getByLabel("Search").fill("fr-19999");
  assert.deepEqual(await ids(page), ["FR-19999"]);

  await page.getByLabel("Search").fill("fr-199");
  await page.evaluate(() => addEventListener("beforeprint", () => (window.printed = window.rows.children.length)));
  await page.pdf();
  assert.equal(await page.evaluate(() => window.printed), 111);
  assert.equal((await ids(page)).length, 100);
});
