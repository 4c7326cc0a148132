// Opening and scrolling long transcripts and a large diff on the page, beside the same text as a plain document.
import fs from "node:fs";
import path from "node:path";
import { launchChromium } from "../tests/e2e/support/chromium.js";
import { addScriptedAgent, banyan, formatTime, median, printTable, run, withScratch } from "./support.js";

const MESSAGES = 5000;
const FILES = 1000;
const ROUNDS = 5;
const FRAMES = 300;
const PIXELS_A_FRAME = 60;
const inWorkspace = [banyan, "-w", "shop"];

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{name: string, view: string, text: string, awaited: string, scroller: string, step: number}} Subject */

/** @param {number | string} number */
const answer = (number) =>
  `Answer ${number} renames \`name\` in **both** projects:\n\n- the API\n- its callers\n\n\`\`\`ts\nconst title = user.displayName;\n\`\`\`\n`;

/** @param {string} scratch */
function addAgent(scratch) {
  const steps = Array.from({ length: MESSAGES / 2 }, (_, number) => [
    { tool: { title: `Read file ${number}`, kind: "read" } },
    { say: answer(number) },
  ]);
  const options = {
    scripts: { Long: [...steps.flat(), { say: "\nThe end." }] },
    otherwise: [{ say: `${answer("again")}\nThe end.` }],
  };
  addScriptedAgent(scratch, options);
}

/**
 * @param {string} name
 * @param {string} prompt
 * @param {number} turns The one turn's events are copied in the store, which is quicker than playing it so often.
 * @returns {Subject}
 */
function transcript(name, prompt, turns) {
  const text = run([...inWorkspace, "chat", "-p", prompt]).repeat(turns);
  const [{ id }] = JSON.parse(run([...inWorkspace, "session", "list", "--json"])).sessions;
  run([banyan, "daemon", "stop"]);
  const copies = `INSERT INTO events SELECT session, seq + value * 1000, type, time, json_set(body, '$.seq', seq + value * 1000)
    FROM events, generate_series(1, ${turns - 1}) WHERE session = '${id}' AND ${turns} > 1`;
  run(["sqlite3", `${process.env.BANYAN_HOME}/data/banyan.db`, copies]);
  return {
    name,
    view: `/sessions/${id}`,
    text,
    awaited: "The end.",
    scroller: "[aria-label=Transcript]",
    step: -PIXELS_A_FRAME,
  };
}

/**
 * @param {string} repository
 * @returns {Subject}
 */
function diff(repository) {
  /** @type {(field: string) => void} */
  const writeFiles = (field) => {
    const lines = Array.from(
      { length: 60 },
      (_, line) => `export const value${line} = user.${line % 20 === 5 ? field : "id"};\n`,
    );
    for (let file = 0; file < FILES; file++) fs.writeFileSync(path.join(repository, `file${file}.ts`), lines.join(""));
  };
  writeFiles("name");
  run(["git", "add", "--all"], { cwd: repository });
  run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "commit", "--quiet", "-m", "Files"], {
    cwd: repository,
  });
  writeFiles("displayName");
  const text = run(["git", "diff"], { cwd: repository });
  return {
    name: "1,000 changed files",
    view: "/directions/mainline/changes",
    text,
    awaited: "displayName",
    scroller: "[aria-label=Changes]",
    step: PIXELS_A_FRAME,
  };
}

/**
 * Milliseconds from the start of the navigation to the frame after the one that has the text.
 * @param {Page} page
 * @param {{url: string, awaited: string, from?: string}} visit With `from`, the page is already open at that address.
 * @returns {Promise<number>}
 */
async function timeOpening(page, { url, awaited, from }) {
  await page.goto("about:blank");
  await page.goto(from ?? url, { waitUntil: "commit" });
  if (from) await page.getByRole("region", { name: "Direction mainline" }).waitFor();
  return page.evaluate(
    ([text, link]) =>
      new Promise((resolve, reject) => {
        const start = link ? performance.now() : 0;
        if (link) history.pushState(null, "", link);
        setTimeout(() => reject(new Error(`${location.href} did not show ${text}`)), 20_000);
        const look = () =>
          requestAnimationFrame(
            document.body?.innerText.includes(text) ? () => resolve(performance.now() - start) : look,
          );
        look();
      }),
    [awaited, from ? url : ""],
  );
}

/**
 * The time of each frame, in ascending order.
 * @param {Page} page
 * @param {Subject} subject
 */
async function frameTimes(page, { scroller, step }) {
  const times = await page.locator(scroller).evaluate(
    async (element, [frames, pixels]) => {
      /** @type {number[]} */
      const starts = [];
      while (starts.length <= frames) {
        starts.push(await new Promise(requestAnimationFrame));
        const before = element.scrollTop;
        element.scrollBy(0, pixels);
        if (element.scrollTop === before) throw new Error("The list did not scroll.");
      }
      return starts.slice(1).map((start, frame) => start - starts[frame]);
    },
    [FRAMES, step],
  );
  return times.toSorted((a, b) => a - b);
}

await withScratch(async (scratch) => {
  const repository = path.join(scratch, "api");
  run(["git", "init", "--quiet", repository]);
  run([banyan, "workspace", "create", "shop", repository]);
  addAgent(scratch);
  const subjects = [
    transcript("5,000 messages in 2,500 turns", "Again", MESSAGES / 2),
    transcript("5,000 messages in one turn", "Long", 1),
    diff(repository),
  ];
  const address = new URL(JSON.parse(run([...inWorkspace, "ui", "--no-open", "--json"])).url);
  const rows = [
    [
      "Subject",
      "As plain text",
      "Loading its address",
      "From the open page",
      "Median frame",
      "95th percentile",
      "Longest",
    ],
  ];
  const base = `${address.origin}/w/${JSON.parse(run([banyan, "workspace", "show", "shop", "--json"])).id}`;
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(address.href);
    await page.getByRole("main").waitFor();
    for (const subject of subjects) {
      const plain = path.join(scratch, "plain.txt");
      fs.writeFileSync(plain, subject.text);
      const openings = [];
      const url = base + subject.view;
      for (const visit of [{ url: `file://${plain}` }, { url }, { url, from: `${base}/inbox` }]) {
        const times = [];
        for (let round = 0; round < ROUNDS; round++)
          times.push(await timeOpening(page, { ...visit, awaited: subject.awaited }));
        openings.push(median(times));
      }
      await page.waitForTimeout(500);
      const frames = await frameTimes(page, subject);
      rows.push([
        subject.name,
        ...[...openings, median(frames), frames[FRAMES * 0.95], frames[FRAMES - 1]].map(formatTime),
      ]);
    }
  } finally {
    await browser.close();
  }
  printTable("The page", rows);
});
