import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, before, test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { desktop, phone, root, Site } from "./driver.js";

const tabs = ["Regions", "Holes", "Doors", "Fire", "Routes", "Judge"];
const site = new Site();
before(() => site.start());
after(() => site.stop());

function visit(name, act, device = desktop, options = {}) {
  test(name, options, async () => {
    const user = await site.visit(device);
    try {
      await act(user);
    } finally {
      await user.leave();
    }
  });
}

const packed = (text) => deflateSync(text).toString("base64url");

async function follow(user, fragment) {
  await user.page.evaluate((hash) => {
    const changed = new Promise((done) => addEventListener("hashchange", () => done(), { once: true }));
    location.hash = hash;
    return changed;
  }, fragment);
  await user.idle();
}

/** Checks each download against the file that the command line makes. */
async function agreeOnFiles(user, ...kinds) {
  const command = await user.agree();
  const flags = { JSON: "--json >", CSV: "--csv >", Grid: "-o", TIFF: "-o", PNG: "--picture", SVG: "--picture", GIF: "--picture" };
  for (const kind of kinds) {
    const name = `expected.${{ Grid: "txt", TIFF: "tif" }[kind] ?? kind.toLowerCase()}`;
    site.shell(`${command} ${flags[kind]} ${name}`);
    assert.ok((await user.download(kind)).equals(readFileSync(site.path(name))), `${kind} of ${command}`);
  }
}

// Drawing

visit("every tab opens on an example, with the command line's answer and files", async (user) => {
  assert.match(await user.text("command"), /^gridflood escape /);
  await agreeOnFiles(user, "GIF");
  for (const tab of tabs.slice(0, 5)) {
    await user.tab(tab);
    await agreeOnFiles(user, "JSON", "CSV", "Grid", "PNG", "SVG");
  }
  await user.press("Copy command");
  assert.equal(await user.clipboard(), await user.text("command"));
  await user.tab("Judge");
  await agreeOnFiles(user, "PNG", "SVG");
});

visit("the mouse draws, and undo takes back a stroke", async (user) => {
  await user.tab("Holes");
  await user.press("Clear");
  await user.drag([2, 2], [6, 2], [6, 5], [2, 5], [2, 2]);
  assert.match(await user.text("headline"), /^1 hole.*6 cells$/);
  assert.equal((await user.rows())[3].slice(0, 8), "..#...#.");
  await user.agree();
  await user.drag([4, 2]);
  assert.match(await user.text("headline"), /^0 holes/);
  await user.press("Undo");
  assert.match(await user.text("headline"), /^1 hole/);
  await user.keys("Control+z");
  assert.doesNotMatch((await user.rows()).join(""), /#/);
  await user.keys("Control+y");
  assert.match(await user.text("headline"), /^1 hole/);
});

visit("every tool and option reaches the engine", async (user) => {
  const cases = {
    Regions: [{ Sheep: "o", Wolf: "v" }, {}, "--count sheep=o --count wolves=v"],
    Doors: [{ Door: "+", Person: "P" }, { "Cost to break a wall": "2.5" }, "--door '#:2.5' --together", "Meet, and stay inside"],
    Fire: [{ Exit: "E", Person: "P", Fire: "F" }, { "It starts at minute": "3" }, "--hazard-delay 3 --safest", "Safest way, not quickest"],
    Routes: [{ Mud: "~", Start: "S", Goal: "G" }, { "Cost of mud": "9" }, "--cost '~:9'"],
  };
  for (const [tab, [tools, numbers, flags, checkbox]] of Object.entries(cases)) {
    await user.tab(tab);
    await user.press("Clear");
    assert.equal(await user.text("message-text"), "", `an empty map in ${tab}`);
    for (const [x, tool] of Object.keys(tools).entries()) {
      await user.tool(tool);
      await user.drag([x + 1, 1]);
    }
    assert.ok((await user.rows())[1].startsWith(`.${Object.values(tools).join("")}.`));
    for (const [label, value] of Object.entries(numbers)) await user.type(label, value);
    if (checkbox) await user.press(checkbox, "checkbox");
    await user.press("Diagonal steps", "checkbox");
    const command = await user.agree();
    assert.ok(command.endsWith(`${flags} --conn 8`), command);
  }
});

visit("keys draw", async (user) => {
  await user.tab("Regions");
  await user.type("Width", "5");
  await user.type("Height", "3");
  await user.press("Clear");
  await user.page.locator("#board").focus();
  await user.keys(
    "ArrowRight",
    "ArrowRight",
    "Shift+ArrowDown",
    "Shift+ArrowDown",
    "ArrowRight",
    "2",
    "Space",
    "ArrowUp",
    "Space",
    "Delete",
  );
  assert.deepEqual(await user.rows(), [".#...", ".#...", ".#o.."]);
  assert.match(await user.text("headline"), /^2 regions: 1 sheep and 0 wolves/);
  await user.agree();
});

visit(
  "a finger draws, and two zoom",
  async (user) => {
    await user.tab("Regions");
    await user.press("Clear");
    await user.touch([[5, 0]], [[5, 7]], [[5, 14]]);
    assert.equal(await user.text("headline"), "2 regions");
    const [rows, { side }] = [await user.rows(), await user.view()];
    await user.touch(...[2, 4, 6].map((spread) => [12 - spread, 12 + spread].map((x) => [x, 7])));
    assert.ok((await user.view()).side > 2 * side);
    assert.deepEqual(await user.rows(), rows);
    await user.agree();
  },
  phone,
);

visit(
  "every tab fits a small phone, in light and dark",
  async (user) => {
    for (const tab of tabs) {
      await user.tab(tab);
      assert.equal(await user.page.evaluate(() => document.documentElement.scrollWidth), 320, tab);
    }
    const light = await user.colour(0, 0);
    await user.page.emulateMedia({ colorScheme: "dark" });
    await user.idle();
    assert.notEqual(await user.colour(0, 0), light);
  },
  { ...phone, viewport: { width: 320, height: 640 } },
);

// Pointing and playing

visit("pointing tells what the command line does", async (user) => {
  const field = (line) =>
    site
      .shell(`${line} -o -`)
      .stdout.split("\n")
      .map((row) => row.trim().split(/\s+/));
  await user.rows();
  const [fire, walk] = ["F", "P"].map((from) => field(`gridflood distance map.txt --from ${from}`));
  assert.match(await user.point(10, 7), new RegExp(`^fire at minute ${2 * fire[7][10]}; the nearest person at minute ${walk[7][10]};`));

  await user.tab("Routes");
  const { cost } = site.json((await user.agree()).replace("--to G", "--to 13,9"));
  assert.equal(await user.point(13, 9), `Mud: ${cost} from the start`);

  await user.tab("Regions");
  const [{ area }] = site.json(`${await user.agree()} --from 3,4`).regions;
  assert.match(await user.point(3, 4), new RegExp(`^region ${field("gridflood regions map.txt")[4][3]}, ${area} cells, enclosed; 3 sheep`));
});

visit("the race is stepped through, played and paused", async (user) => {
  await follow(user, `v=1&ask=escape&map=${packed(`F.........${".".repeat(90)}\n${"#".repeat(100)}\n`)}`);
  await user.keys("+", "+", "+");
  await user.page.locator("#board").focus();
  await user.keys("ArrowLeft");
  await user.press("Step on");
  const unburnt = await user.colour(3, 0);
  for (const minute of [0, 1, 2, 3]) {
    assert.equal(await user.text("clock"), `Minute ${minute} of 99`);
    assert.equal((await user.colour(3, 0)) === unburnt, minute < 3);
    await user.press("Step on");
  }
  await user.keys(",", ",");
  assert.equal(await user.colour(3, 0), unburnt);

  await user.press("Play");
  await user.page.waitForFunction(() => document.getElementById("time").value > 3);
  await user.press("Pause");
  const clock = await user.text("clock");
  await user.idle();
  assert.equal(await user.text("clock"), clock);
  await user.page.locator("#time").fill("99");
  await user.press("Play");
  await user.page.getByText("The answer", { exact: true }).waitFor();
});

visit("a long search is stopped", async (user) => {
  const rows = Array.from({ length: 1000 }, () => Array(1000).fill("#"));
  for (const x of [300, 500, 700]) for (const y of [300, 500, 700]) rows[y][x] = "P";
  await user.tab("Doors");
  await user.drop(site.write("rock.txt", rows.map((row) => `${row.join("")}\n`).join("")));
  await user.press("Meet, and stay inside", "checkbox");
  await user.page.getByLabel("Cost to break a wall").fill("1");
  await user.page.keyboard.press("Tab");
  await user.press("Stop");
  assert.equal(await user.text("headline"), "Stopped");
  assert.equal((await user.rows())[300][500], "P");
  await user.press("Example");
  await user.agree();
});

// The judge

visit("a pasted input gets the judge's output", async (user) => {
  for (const problem of ["sheep", "surrounded", "jailbreak", "fire"]) {
    await user.paste(readFileSync(join(root, `examples/contest/${problem}.in`), "utf8").replaceAll("\n", "\r\n"));
    assert.equal(await user.agree(), `gridflood solve ${problem} input.txt`);
  }
  const input = site.shell("gridflood gen jailbreak --size 9x7 --cases 3 --seed 2").stdout;
  await user.paste(input);
  const command = await user.agree();
  for (const number of [1, 2, 3]) {
    assert.equal(await user.text("case"), `Case ${number} of 3`);
    assert.ok(site.shell(`${command} --explain --case ${number}`).stderr.includes((await user.text("headline")).toLowerCase()));
    if (number < 3) await user.press("Next case");
  }
  const last = String(await user.download("Output")).split("\n")[2];
  await user.press("Draw on it");
  assert.equal(site.json(await user.agree()).cost, Number(last));

  await user.tab("Judge");
  await user.drop(site.write("saved.in", Buffer.from(`\ufeff${input}`, "utf16le")));
  assert.equal(await user.text("report"), site.shell("gridflood solve jailbreak saved.in").stdout);
});

visit("a bad paste is named, and the drawing is kept", async (user) => {
  await user.drag([5, 7]);
  const rows = await user.rows();
  await user.paste("3 4\n####\n#JF\n####\n");
  assert.match(await user.text("message-text"), /line 3/);
  assert.equal(await user.text("report"), "");
  await user.tab("Fire");
  assert.deepEqual(await user.rows(), rows);
});

// Files

visit("a dropped file of any format is answered", async (user) => {
  await user.tab("Regions");
  for (const extension of ["png", "tif", "npy", "pgm", "pbm", "asc.gz", "csv", "json", "map"]) {
    site.shell(`gridflood gen blobs --size 90x60 --grain 6 -o blobs.${extension}`);
    await user.drop(site.path(`blobs.${extension}`));
    assert.equal(await user.agree(), `gridflood regions blobs.${extension}`);
  }
  const yaml = site.write(
    "robot.yaml",
    "image: blobs.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n",
  );
  await user.drop(yaml);
  assert.match(await user.text("message-text"), /blobs\.pgm.*together with the files that it names/);
  await user.drop(site.path("blobs.pgm"), yaml);
  assert.equal(await user.agree(), "gridflood regions robot.yaml");
});

visit("a file's cells are chosen, zoomed, panned and marked", async (user) => {
  site.shell("gridflood gen landcover --size 300x200 -o cover.tif");
  await user.tab("Regions");
  await user.page.locator("#file").setInputFiles(site.path("cover.tif"));
  await user.idle();
  await user.press("2");
  await user.press("3");
  assert.equal(await user.text("command"), "gridflood regions cover.tif --of 2,3");
  await agreeOnFiles(user, "JSON", "TIFF", "PNG");

  const whole = await user.view();
  await user.point(150, 100);
  await user.page.mouse.wheel(0, -600);
  await user.page.waitForFunction((side) => document.getElementById("board").dataset.view.split(" ")[2] > 2 * side, whole.side);
  const near = await user.view();
  await user.drag([150, 100], [140, 100]);
  assert.ok(Math.abs((await user.view()).left - (near.left - 10 * near.side)) < 2);
  await user.press("Show the whole map");
  assert.deepEqual(await user.view(), whole);

  await user.type("Selector", "1..9");
  await user.tab("Routes");
  await user.tool("Start");
  await user.drag([10, 20]);
  await user.tool("Goal");
  await user.drag([280, 150]);
  await user.press("The values are costs", "checkbox");
  assert.equal(await user.agree(), "gridflood path cover.tif --open 1..9 --from 10,20 --to 280,150 --cost values");
});

visit("a broken or huge file is named, and the drawing is kept", async (user) => {
  await user.drag([5, 7]);
  const rows = await user.rows();
  site.shell("gridflood gen noise --size 200x200 -o whole.png");
  const cases = [
    ["cut.png", readFileSync(site.path("whole.png")).subarray(0, 500), /^cut\.png: /],
    ["empty.txt", "", /^empty\.txt: /],
    ["ragged.txt", "###\n##\n###\n", /^ragged\.txt.*line 2/],
    ["huge.pbm", `P4\n5000 5000\n${"U".repeat(3125000)}`, /^huge\.pbm: .*too large for a browser/],
  ];
  for (const [name, data, message] of cases) {
    await user.drop(site.write(name, data));
    assert.match(await user.text("message-text"), message);
    assert.deepEqual(await user.rows(), rows);
  }
});

visit("users' text stays text", async (user) => {
  const name = "-<i id=marked>it's $HOME.csv";
  await user.tab("Regions");
  await user.drop(site.write(name, "<b>,<u>,<b>\n<u>,<u>,<b>\n"));
  assert.equal(await user.text("file-name"), name);
  await user.press("<b>");
  assert.equal(await user.text("headline"), "2 regions");
  await user.agree();
  await follow(user, "v=1&ask=<i>&map=x");
  assert.match(await user.text("message-text"), /“<i>”/);
  assert.equal(await user.page.locator("#marked, i, b, u").count(), 0);
});

const data = process.env.GRIDFLOOD_TESTDATA;
visit(
  "public files are answered",
  async (user) => {
    await user.tab("Regions");
    for (const names of ["geo/nlcd2011.tif", "images/horse.png", "movingai/8room_000.map", "ros/depot.pgm ros/depot.yaml"]) {
      const paths = names.split(" ").map((name) => join(data, name));
      for (const path of paths) cpSync(path, site.path(basename(path)));
      await user.drop(...paths);
      assert.equal(await user.agree(), `gridflood regions ${basename(paths.at(-1))}`);
    }
    for (const name of [
      "fire-bapc/official-sample",
      "fire-uva/official-sample",
      "sheep/official-3187-koze-sample1",
      "surrounded/official-example1",
    ]) {
      await user.paste(readFileSync(join(data, "judge", `${name}.in`), "utf8"));
      assert.equal((await user.text("report")).trim(), readFileSync(join(data, "judge", `${name}.ans`), "utf8").trim());
    }
  },
  desktop,
  { skip: !data && "GRIDFLOOD_TESTDATA is not set" },
);

// Links

// These were made by version 1, and must open for ever. Never change them.
const firstLinks = {
  drawing: "v=1&ask=escape&safest=1&pace=2.5&delay=1&map=eJxTVgYDLuUAPT09N2UuZT1lZWU9EA0CrlzKUHkAesUF3A",
  input: "v=1&ask=solve&problem=fire&map=eJwzUTDhUlZWVuZS9nJT5lLW04MSACt3A2E",
};

test("links of version 1 open", async () => {
  const user = await site.visit(desktop, `${site.url}#${firstLinks.drawing}`);
  assert.deepEqual(await user.rows(), ["#######", "#P...F#", "#.###.#", "#.....E", "#######"]);
  assert.equal(await user.agree(), "gridflood escape map.txt --from P --hazard F --exit E --hazard-pace 2.5 --hazard-delay 1 --safest");
  await follow(user, firstLinks.input);
  assert.equal(await user.agree(), "gridflood solve fire input.txt");
  assert.equal(await user.text("report"), "3\n");
  await user.leave();
});

visit("a shared link shows the same to another user", async (user) => {
  await user.tab("Doors");
  await user.drag([4, 7], [4, 8]);
  await user.type("Cost to break a wall", "0.5");
  for (const source of ["Map", "Input"]) {
    await user.press("Share");
    await user.page.getByText("The link is copied.").waitFor();
    const link = await user.clipboard();
    const fields = new URLSearchParams(new URL(link).hash.slice(1));
    assert.equal(fields.get("v"), "1");
    assert.deepEqual(inflateSync(Buffer.from(fields.get("map"), "base64url")), await user.download(source));
    const friend = await site.visit(desktop, link);
    for (const id of ["command", "report", "headline"]) assert.equal(await friend.text(id), await user.text(id));
    await friend.leave();
    await user.tab("Judge");
  }
});

visit("a broken link is named, and the drawing is kept", async (user) => {
  await user.drag([5, 7]);
  const rows = await user.rows();
  const cases = [
    [firstLinks.drawing.slice(0, -3), /damaged or cut short/],
    [firstLinks.drawing.replace("v=1", "v=2"), /of version 2, and this playground reads version 1/],
    [firstLinks.drawing.replace("pace=2.5", "pace=-1"), /“pace=-1” is no option of escape/],
    ["top", /no version/],
    ["v=1&ask=fill", /no map/],
    [`v=1&ask=fill&map=${packed("..\n.\n")}`, /rows are not of one length/],
    [`v=1&ask=fill&map=${packed(".P\n")}`, /cannot hold “P”/],
    [`v=1&ask=fill&map=${packed(".".repeat(5e6))}`, /too large/],
  ];
  for (const [fragment, message] of cases) {
    await follow(user, fragment);
    assert.match(await user.text("message-text"), message);
  }
  assert.deepEqual(await user.rows(), rows);
});

// Hosting

test("the folder works under any path of a plain file server", async (t) => {
  const folder = site.path("hosted");
  execFileSync(site.path("bin/playground"), ["-out", folder], { cwd: root });
  const names = readdirSync(folder);

  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
  const server = createServer(({ url }, response) => {
    const name = url.replace("/some/where/", "") || "index.html";
    if (!names.includes(name)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": types[extname(name)] ?? "application/octet-stream" }).end(readFileSync(join(folder, name)));
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const user = await site.visit(desktop, `http://127.0.0.1:${server.address().port}/some/where/`);
  await user.agree();
  await user.leave();
});
