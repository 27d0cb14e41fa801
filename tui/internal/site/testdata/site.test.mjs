// Uses the built site in Chromium, as a learner would. .ci/site runs it, and sets SITE and KAFKASIM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import puppeteer from "puppeteer-core";

const folder = process.env.SITE;
const files = readdirSync(folder);
const kafkasim = (...args) => execFileSync(process.env.KAFKASIM, args, { maxBuffer: 1 << 26 }).toString();
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const server = createServer((request, response) => {
  const name = request.url.slice(1) || "index.html";
  if (!files.includes(name)) return response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(readFileSync(join(folder, name)));
});
let browser, site;

before(async () => {
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  site = `http://127.0.0.1:${server.address().port}/`;
  browser = await puppeteer.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    pipe: true,
    args: process.getuid() === 0 ? ["--no-sandbox"] : [], // Chromium does not start as root otherwise
    defaultViewport: { width: 1280, height: 800 },
  });
});
after(async () => {
  await browser.close();
  server.close();
});

/** Opens a link with empty storage. A dialog, an error or a request to another site fails the test. */
async function visit(t, link) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const trouble = [];
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => trouble.push(error));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(site) || /^(data|blob):/.test(request.url()) || trouble.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(trouble, []);
  });
  await page.goto(site + link);
  return page;
}

const screen = (page) => page.$$eval("#screen div", (rows) => rows.map((row) => row.textContent).join("\n"));
const follow = (page, link) => page.evaluate((hash) => (location.hash = hash), link);

async function sees(page, words) {
  try {
    await page.waitForFunction((w) => document.getElementById("screen").textContent.includes(w), { polling: 50 }, words);
  } catch {
    assert.fail(`no ${words} on the screen:\n${await screen(page)}`);
  }
  if (process.env.PICTURES) await page.screenshot({ path: join(process.env.PICTURES, `${Date.now()}.png`) });
}

async function click(page, words) {
  await sees(page, words);
  const { x, y } = await page.evaluate((w) => {
    const row = [...document.querySelectorAll("#screen div")].findLast((r) => r.textContent.includes(w));
    const box = [...row.children].find((span) => span.textContent.includes(w)).getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, words);
  await page.mouse.click(x, y);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Returns a function that gives the seconds for which the page's thread has run from now on. */
async function processorTime(page) {
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () => (await session.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value;
  const start = await read();
  return async () => (await read()) - start;
}

const pack = (yaml) => deflateRawSync(yaml).toString("base64url");

test("the download is under 6 MB", (t) => {
  const size = files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 6_000_000, `${size} bytes`);
});

const languages = {
  en: { step: (n) => `step ${n} of 6`, goOn: "space go on", yes: "Yes", solved: "✓ Solved", score: "2/2 right, 1/1 solved", saved: "Saved" },
  zh: { step: (n) => `第 ${n}/6 步`, goOn: "space 继续", yes: "是", solved: "✓ 已解决", score: "答对 2/2，挑战 1/1", saved: "已保存" },
};

// Most of these wait for a run to play, so they can share the time.
describe("in Chromium", { concurrency: true }, () => {
  for (const [language, words] of Object.entries(languages)) {
    test(`a lesson is finished in ${language}, and its score outlives a reload`, async (t) => {
      const page = await visit(t, `#lesson=eligible-leaders&lang=${language}`);
      const goOnTo = async (step) => {
        await sees(page, words.goOn);
        await press(page, "Space");
        await sees(page, words.step(step));
      };
      await goOnTo(2);
      await click(page, words.yes);
      await goOnTo(3);
      await goOnTo(4);
      await press(page, "ArrowDown", "ArrowDown", "Enter");
      await goOnTo(5);
      await goOnTo(6);
      await press(page, "Enter", "2", "Enter");
      await sees(page, words.solved);
      await press(page, "Space");
      await sees(page, words.score);

      await page.goto("about:blank");
      await page.goto(`${site}#lesson=menu&lang=${language}`);
      await sees(page, words.score);

      const downloadPath = mkdtempSync(join(tmpdir(), "scores"));
      await page.browserContext().setDownloadBehavior({ policy: "allow", downloadPath });
      await press(page, "x", "L", "i", "Enter");
      await sees(page, words.saved);
      for (let i = 0; i < 600 && !readdirSync(downloadPath).includes("kafkasim-scores.json"); i++) await new Promise((r) => setTimeout(r, 100));
      assert.match(kafkasim("scores", downloadPath), /^Li,.*,eligible-leaders,1,3,3,3,/m);
    });
  }

  test("every embedded scenario has the native digest", async (t) => {
    const names = JSON.parse(kafkasim("list", "--json")).map((entry) => entry.name);
    const reports = JSON.parse(kafkasim("run", "--json", ...names));
    assert.ok(names.length > 60);
    const page = await visit(t, "#lesson=menu");
    await sees(page, "lessons");
    const busy = await processorTime(page);
    for (const [i, name] of names.entries()) {
      await follow(page, `#play=${name}&at=end`);
      await page.waitForSelector(`#screen[data-digest^="${name} "]`, { timeout: 600_000 });
      assert.equal(await page.$eval("#screen", (view) => view.dataset.digest), `${name} ${reports[i].digest}`);
    }
    t.diagnostic(`${names.length} scenarios in ${(await busy()).toFixed(1)} s of processor time`);
  });

  test("a link carries a run with its added fault and its instant, at any size", async (t) => {
    const page = await visit(t, kafkasim("link", "leader-change", "--at", "1.5s").trim());
    await sees(page, "1.5000 s");
    await press(page, "x");
    await sees(page, "crash");
    await page.click("#share");
    await sees(page, "The address bar");
    const other = await visit(t, new URL(page.url()).hash);
    await sees(other, "1.5000 s");
    await sees(other, "crash");
    const wide = (await screen(other)).split("\n")[0].length;
    await other.setViewport({ width: 660, height: 480 });
    await other.waitForFunction((w) => document.querySelector("#screen div").textContent.length < w, {}, wide);
    await sees(other, "Accumulator");
    await other.click("#language");
    await sees(other, "累加器");
  });

  test("a bad link says why, and text in a link stays text", async (t) => {
    const markup = "<img src=x onerror=alert(1)>";
    const producers = "producers: [{steps: [{do: send, topic: t, count: 3}]}]";
    const page = await visit(t, "#lesson=99");
    await sees(page, 'there is no lesson "99"');
    for (const [link, message] of [
      [`#scenario=${pack(producers).slice(0, 20)}`, "cut off or damaged"],
      [`#scenario=${pack("#\n".repeat(4 << 20))}`, "2 MiB"],
      [`#scenario=${pack("producers: [{config_file: settings.properties}]")}`, "settings.properties"],
      [`#play=${encodeURIComponent(markup)}`, "no embedded scenario"],
      [`#lang=${encodeURIComponent(markup)}`, "there is no language"],
    ]) {
      await follow(page, link);
      await sees(page, message);
      await sees(page, "This link cannot be opened");
    }
    const endless = "producers: [{steps: [{do: send, topic: t, count: 900000000, sync: true}]}]\nlesson: {steps: [{end: true, say: x}]}";
    await follow(page, `#scenario=${pack(endless)}`);
    await sees(page, "Preparing the lesson");
    await press(page, "Escape");
    await sees(page, "space play");
    await follow(page, `#scenario=${pack(`${producers}\nlesson: {steps: [{say: "${markup}"}]}`)}`);
    await sees(page, markup);
    assert.deepEqual(await page.$$eval("#screen *", (all) => [...new Set(all.map((node) => node.localName))]), ["div", "span"]);
  });
});

// The limit is on the page's processor time, so that a busy machine does not fail it.
test("the page answers keys on the way to the end of a long run", async (t) => {
  const page = await visit(t, `#scenario=${pack("{limit: 100h, producers: [{steps: [{do: send, topic: t, rate: 1000, for: 99h}]}]}")}`);
  await sees(page, "Accumulator");
  await page.evaluate(() => {
    const { draw } = globalThis.kafkasimPage;
    globalThis.drawn = 0;
    globalThis.kafkasimPage.draw = (...frame) => {
      draw(...frame);
      globalThis.drawn++;
    };
  });
  const busy = await processorTime(page);
  await press(page, "End");
  const frames = 100;
  await page.waitForFunction((n) => globalThis.drawn >= n, { polling: 50 }, frames);
  const each = (await busy()) / frames;
  t.diagnostic(`${(each * 1000).toFixed(1)} ms of processor time for each frame of a seek`);
  assert.ok(each < 0.1);
  await press(page, " ");
  await sees(page, "paused");
});

test("a frame takes less than a thirtieth of a second", async (t) => {
  const page = await visit(t, "#play=playground");
  await sees(page, "Accumulator");
  const frames = 150;
  const busy = await processorTime(page);
  const seconds = await page.evaluate((left) => new Promise((done) => {
    const { draw } = globalThis.kafkasimPage;
    const began = performance.now();
    globalThis.kafkasimPage.draw = (...frame) => {
      draw(...frame);
      if (--left === 0) done((performance.now() - began) / 1000);
    };
  }), frames);
  const each = (await busy()) / frames;
  t.diagnostic(`${(frames / seconds).toFixed(1)} frames a second; ${(each * 1000).toFixed(1)} ms of processor time for each`);
  assert.ok(each < 1 / 30);
});
