// Builds and serves the page, and works it in Chromium as a user would.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../../..");
export const phone = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
export const desktop = { viewport: { width: 1280, height: 800 } };

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("Put chromium on the PATH, or name it in CHROMIUM.");
}

/** Site is the server, the browser, and a folder in which the command line runs. */
export class Site {
  folder = mkdtempSync(join(tmpdir(), "gridflood-page-"));

  async start() {
    const bin = this.path("bin/");
    execFileSync("go", ["build", "-o", bin, "./cmd/gridflood", "./cmd/playground"], { cwd: root });
    this.server = spawn(join(bin, "playground"), ["-port", "0"], { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await Promise.race([once(this.server.stdout, "data"), once(this.server, "exit")]);
    this.url = String(line).match(/http:\/\/127\.0\.0\.1:\d+\//)?.[0] ?? assert.fail("The server did not start.");
    this.browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
  }

  async stop() {
    await this.browser?.close();
    this.server?.kill();
    rmSync(this.folder, { recursive: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  write(name, data) {
    writeFileSync(this.path(name), data);
    return this.path(name);
  }

  /** Runs a line as if it were pasted into a terminal. Status 1 is an answer, "no". */
  shell(line) {
    const env = { ...process.env, PATH: this.path("bin") + delimiter + process.env.PATH };
    const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd: this.folder, env, encoding: "utf8", maxBuffer: 2 ** 28 });
    assert.ok(status === 0 || status === 1, `${line}: ${stderr}`);
    return { stdout, stderr };
  }

  json(line) {
    return JSON.parse(this.shell(`${line} --json`).stdout);
  }

  async visit(device = desktop, url = this.url) {
    const context = await this.browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(60_000);
    const user = new User(this, await context.newPage());
    const home = url.split("#")[0];
    context.on("request", (request) => {
      if (request.method() !== "GET" || !request.url().startsWith(home)) user.faults.push(`${request.method()} ${request.url()}`);
    });
    await user.page.goto(url);
    await user.idle();
    return user;
  }
}

/** Each of a User's actions returns once the page has answered and drawn. */
class User {
  /** What the page logged or threw, and any request that was not for one of its own files. */
  faults = [];

  constructor(site, page) {
    this.site = site;
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  idle() {
    return this.page.evaluate(async () => {
      for (let calm = 0; calm < 2; calm = document.body.ariaBusy === "false" ? calm + 1 : 0) await new Promise(requestAnimationFrame);
    });
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  async press(name, role = "button") {
    await this.page.getByRole(role, { name, exact: true }).click();
    await this.idle();
  }

  tab(name) {
    return this.press(name, "tab");
  }

  tool(name) {
    return this.press(name, "radio");
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.idle();
  }

  async type(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.keys("Tab");
  }

  /** Returns the map's corner in the window, and the side of a cell. */
  view() {
    return this.page.locator("#board").evaluate((canvas) => {
      canvas.scrollIntoView({ block: "nearest" });
      const [left, top, side] = canvas.dataset.view.split(" ").map((n) => n / devicePixelRatio);
      const box = canvas.getBoundingClientRect();
      return { left: box.left + left, top: box.top + top, side };
    });
  }

  async centre(x, y) {
    const { left, top, side } = await this.view();
    return { x: left + (x + 0.5) * side, y: top + (y + 0.5) * side };
  }

  /** Returns what the page tells of a cell. */
  async point(x, y) {
    const at = await this.centre(x, y);
    await this.page.mouse.move(at.x, at.y);
    await this.idle();
    assert.equal(await this.text("place"), `${x},${y}`);
    return this.text("readout");
  }

  /** Drags the mouse through cells. One cell is a click. */
  async drag(...cells) {
    const places = await Promise.all(cells.map((cell) => this.centre(...cell)));
    for (const [i, { x, y }] of places.entries()) {
      await this.page.mouse.move(x, y);
      if (i === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
    await this.idle();
  }

  /** Each step has the cell under each finger. */
  async touch(...steps) {
    const points = await Promise.all(steps.map((cells) => Promise.all(cells.map((cell) => this.centre(...cell)))));
    const screen = await this.page.context().newCDPSession(this.page);
    for (const [i, fingers] of points.entries()) {
      const touchPoints = fingers.map((at, id) => ({ ...at, id }));
      await screen.send("Input.dispatchTouchEvent", { type: i === 0 ? "touchStart" : "touchMove", touchPoints });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.idle();
  }

  /** Returns the colour on the canvas near a cell's corner, clear of its label. */
  colour(x, y) {
    return this.page.locator("#board").evaluate(
      (canvas, cell) => {
        const [left, top, side] = canvas.dataset.view.split(" ").map(Number);
        return canvas
          .getContext("2d")
          .getImageData(left + (cell.x + 0.1) * side, top + (cell.y + 0.1) * side, 1, 1)
          .data.join();
      },
      { x, y },
    );
  }

  async paste(text) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.keys("ControlOrMeta+V");
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Drags files onto the page from outside the browser. */
  async drop(...files) {
    const desk = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "dragOver", "drop"]) {
      await desk.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
    }
    await this.page.locator("#drop").waitFor({ state: "hidden" });
    await this.idle();
  }

  /** Saves a download where the command line runs, and returns its bytes. */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    const path = this.site.path(basename(file.suggestedFilename()));
    await file.saveAs(path);
    return readFileSync(path);
  }

  async rows() {
    return String(await this.download("Map"))
      .trimEnd()
      .split("\n");
  }

  /** Checks that the page's command prints what the page says, and returns it. */
  async agree() {
    for (const source of ["Map", "Input"]) {
      if (await this.page.getByRole("button", { name: source, exact: true }).isVisible()) {
        assert.ok(await this.text("command"), `${await this.text("headline")}: ${await this.text("message-text")}`);
        await this.download(source);
      }
    }
    const command = await this.text("command");
    assert.ok(command, `${await this.text("headline")}: ${await this.text("message-text")}`);
    const { stdout, stderr } = this.site.shell(command);
    const [shown, rest] = (await this.text("report")).split("…\nDownload the output");
    assert.equal(shown, rest ? stdout.slice(0, 20_000) : stdout, command);
    assert.equal(await this.text("notes"), stderr.replaceAll(/^gridflood: /gm, "").trimEnd(), command);
    return command;
  }
}
