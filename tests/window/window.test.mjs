/* global document, getComputedStyle, location, window -- in functions that run in the page */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { relative } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Desktop, desktopProgram, until } from "./driver.mjs";

const HISTORY = 'section[aria-label="History"]';
const PICKS = 'section[aria-label="Top picks now"]';
const CHART = '[role="img"] > svg';

describe("the desktop window", { skip: process.platform !== "linux" && "WebKitWebDriver needs Linux" }, () => {
  let desktop;
  before(() => (desktop = new Desktop()).start());
  after(() => desktop.close());

  async function inWindow(args, steps) {
    const page = await desktop.openWindow(args);
    try {
      await steps(page);
    } catch (error) {
      await page.screenshot("failure").catch(() => {});
      console.error(desktop.log);
      throw error;
    } finally {
      await page.close();
    }
  }

  /** The ranking on screen, once no answer is awaited. */
  async function ranking(page) {
    await page.find(`${PICKS} ol[aria-busy="false"]`);
    return page.texts(`${PICKS} li .clip`);
  }

  test("leads from the welcome screen to a what-if edit of the sample", () =>
    inWindow([], async (page) => {
      await page.find("h1", "Whyso");
      await page.screenshot("welcome");
      await page.openSample();
      await page.find('[aria-label="Audited systems"]');
      await page.screenshot("findings");

      await page.click('nav[aria-label="Project"] a', "Cases");
      await page.click('table[aria-label="Cases"] tbody a');
      const original = await ranking(page);
      assert.ok(original.length >= 5);

      const cause = `${HISTORY} input[aria-label*=", a cause"]:checked`;
      await page.find(cause);
      const causes = (await page.texts(cause)).length;
      for (let left = causes; left > 0; left--) {
        await page.click(cause);
        await until("the film to be unticked", async () => (await page.texts(cause)).length === left - 1);
      }
      await page.find(`${PICKS} [role="status"]`, "out of the top");
      assert.notEqual((await ranking(page))[0], original[0]);
      await page.find(`section[aria-label^="Rank as"]`, "that you unticked");
      await page.screenshot("what-if");

      await page.click(`${HISTORY} button`, "Reset");
      await until("the first ranking to return", async () => `${await ranking(page)}` === `${original}`);
    }));

  test("opens the project that it is started with, and colours charts from the page", async () => {
    let folder;
    await inWindow([], async (page) => {
      await page.openSample();
      folder = await page.evaluate(() => new URLSearchParams(location.hash.split("?")[1]).get("project"));
    });
    await inWindow([relative(process.cwd(), folder)], async (page) => {
      await page.click("a", "Details");
      const mark = await page.find(`${CHART} [fill^="var(--chart-accent"]`);
      const recoloured = (mark) => {
        mark.closest("svg").style.setProperty("--chart-accent", "rgb(1, 2, 3)");
        return getComputedStyle(mark).fill;
      };
      assert.equal(await page.evaluate(recoloured, mark), "rgb(1, 2, 3)");
    });
  });

  test("keeps the page from other sites, inline scripts and commands that it does not need", async (t) => {
    let requests = 0;
    const site = createServer((_, reply) => reply.end(`${++requests}`)).listen(0, "127.0.0.1");
    await once(site, "listening");
    t.after(() => site.close());
    const url = `http://127.0.0.1:${site.address().port}/`;

    await inWindow([], async (page) => {
      await page.find("h1", "Whyso");
      const invoke = (...call) => window.__TAURI_INTERNALS__.invoke(...call).catch((refusal) => ({ refusal }));
      const unknown = await page.evaluate(invoke, "call", { request: { type: "NoSuchRequest" } });
      assert.equal(unknown.refusal.code, "usage");
      assert.match((await page.evaluate(invoke, "plugin:app|version")).refusal, /not allowed/);

      const runsInlineScript = () => {
        document.head.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
        return window.ran === true;
      };
      assert.equal(await page.evaluate(runsInlineScript), false);

      await page.evaluate((url) => fetch(url, { mode: "no-cors" }).catch(() => null), url);
      await page.evaluate((url) => location.assign(url), url);
      await sleep(500);
      assert.equal(await page.evaluate(() => location.protocol), "tauri:");
      assert.equal(requests, 0);
    });
  });

  test("says what to do when it has no display or the wrong arguments", () => {
    const env = { ...desktop.env, DISPLAY: "", WAYLAND_DISPLAY: "" };
    const start = (...args) => spawnSync(desktopProgram, args, { env, encoding: "utf8" });
    const [headless, misused] = [start(), start("one", "two")];
    assert.deepEqual([headless.status, misused.status], [1, 2]);
    assert.match(headless.stderr, /no display.*whyso serve/);
    assert.match(misused.stderr, /Usage/);
  });
});
