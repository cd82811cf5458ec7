// Times edits of 200×200 maps for the benchmark's job "playground", and prints the times as JSON.

import { Site } from "./driver.js";

const [side, edits] = [200, 21];
const symbols = {
  Regions: { o: 60, v: 30 },
  Holes: {},
  Doors: { P: 3 },
  Fire: { P: 10, F: 3, E: 4 },
  Routes: { S: 1, G: 1, "~": 2000 },
};

/** Returns caves with a tab's symbols spread over their floor. For Doors, every fifth cell of rock is a door. */
function mapFor(tab, caves) {
  const cells = [...caves].map((cell, i) => (tab === "Doors" && cell === "#" && i % 5 === 0 ? "+" : cell));
  const floor = cells.flatMap((cell, i) => (cell === "." ? [i] : []));
  let placed = 0;
  for (const [symbol, count] of Object.entries(symbols[tab])) {
    for (let k = 0; k < count; k++) cells[floor[Math.floor(((++placed * 0.618034) % 1) * floor.length)]] = symbol;
  }
  return cells.join("");
}

/** Runs in the page. A message that is posted in a frame arrives once that is drawn. */
function record() {
  window.times = [];
  let pressed;
  addEventListener("pointerdown", (event) => (pressed = event.timeStamp), true);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => window.times.push(performance.now() - pressed);
  const answered = () => document.body.ariaBusy === "false" && requestAnimationFrame(() => port2.postMessage(0));
  new MutationObserver(answered).observe(document.body, { attributeFilter: ["aria-busy"] });
}

const site = new Site();
try {
  await site.start();
  const caves = site.shell(`gridflood gen caves --size ${side}x${side} --seed 1`).stdout;
  const user = await site.visit();
  const { page } = user;
  await page.evaluate(record);
  const results = [];
  for (const tab of Object.keys(symbols)) {
    const map = mapFor(tab, caves);
    await user.tab(tab);
    await user.drop(site.write("large.txt", map));
    const rows = map.split("\n");
    const times = [];
    for (let k = 0; k < edits; k++) {
      const y = 10 + 8 * k;
      const at = await user.centre(rows[y].indexOf(".", 50), y);
      await page.mouse.move(at.x, at.y);
      await user.idle();
      await page.evaluate(() => window.times.splice(0));
      await page.mouse.down();
      times.push(await (await page.waitForFunction(() => window.times[0], null, { polling: 100 })).jsonValue());
      await page.mouse.up();
    }
    await user.agree();
    results.push({ tab, answer: await user.text("headline"), times });
  }
  await user.leave();
  console.log(JSON.stringify({ chromium: site.browser.version(), results }));
} finally {
  await site.stop();
}
