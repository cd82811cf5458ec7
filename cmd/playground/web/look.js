// How an answer looks at some moment of its flood: cell by cell, and in words.

import { hasGlyph } from "./glyphs.js";
import { mix, palette } from "./palette.js";
import { cell } from "./sheet.js";

/** @import { Bytes, Question, Reply, Request } from "./protocol.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Sheet } from "./sheet.js" */

/** @typedef {{ name: string, symbol?: number, colours?: number[], hatched?: boolean, line?: boolean }} Key */
/** @typedef {{ x: number, y: number, symbol: number }} Pin */

/**
 * A question's own part of a look. Its functions take the index of a cell that is no wall.
 * @typedef {object} Tinting
 * @property {(i: number) => number} tint is 0 for none.
 * @property {(i: number) => boolean} [hatched]
 * @property {(i: number) => string} [label]
 * @property {(i: number) => string} tell
 * @property {Key[]} keys
 */

/** @param {number} n */
export const figure = (n) => String(Math.round(n * 100) / 100);
/** @param {number} n */
const brief = (n) => (n === Infinity ? "" : String(n < 10 ? Math.round(n * 10) / 10 : Math.round(n)));
/** @param {number} n @param {string} one */
const counted = (n, one, many = `${one}s`) => `${figure(n)} ${n === 1 ? one : many}`;

/** @param {Bytes | undefined} bytes */
const floats = (bytes) => new Float32Array(bytes?.buffer ?? new ArrayBuffer(0));
/** @param {Bytes | undefined} bytes */
export const wholes = (bytes) => new Uint32Array(bytes?.buffer ?? new ArrayBuffer(0));

/** Answer is a reply with its layers unpacked. */
export class Answer {
  /** Each has the x, the y and the time of its cells. @type {Float32Array[]} */
  routes = [];
  /** The time of the last thing to happen. */
  end = 0;

  /** @param {Request} request @param {Reply} reply */
  constructor(request, reply) {
    const { layers } = reply;
    this.request = request;
    this.reply = reply;
    this.cells = layers.cells ?? new Uint8Array();
    this.labels = wholes(layers.labels);
    this.flood = floats(layers.flood);
    this.walk = floats(layers.walk);
    this.margins = floats(layers.margins);
    this.table = wholes(layers.regions);
    for (let i = 0; i < this.flood.length; i++) {
      if (this.flood[i] > this.end && this.flood[i] < Infinity) this.end = this.flood[i];
    }
    this.floodEnd = this.end || 1;
    for (let rest = floats(layers.routes); rest.length > 0; rest = rest.subarray(1 + 3 * rest[0])) {
      this.routes.push(rest.subarray(1, 1 + 3 * rest[0]));
      this.end = Math.max(this.end, rest[3 * rest[0]]);
    }
  }

  /** @param {number} label */
  region(label) {
    const names = this.request.counts?.map((count) => count.name) ?? [];
    const row = this.table.subarray((label - 1) * (2 + names.length));
    /** @param {string} name */
    const count = (name) => (names.includes(name) ? row[2 + names.indexOf(name)] : 0);
    return { area: row[0], enclosed: row[1] === 1, sheep: count("sheep"), wolves: count("wolves") };
  }

  /** The answer in a few words. */
  get headline() {
    const columns = 2 + (this.request.counts?.length ?? 0);
    if (columns === 2) return this.reply.summary;
    let [sheep, wolves] = [0, 0];
    for (let label = 1; label <= this.table.length / columns; label++) {
      const region = this.region(label);
      if (region.sheep > region.wolves) sheep += region.sheep;
      else wolves += region.wolves;
    }
    return `${this.reply.summary}: ${sheep} sheep and ${counted(wolves, "wolf", "wolves")} survive`;
  }
}

/** @param {(share: number) => number} ramp */
const stopsOf = (ramp) => [0, 0.25, 0.5, 0.75, 1].map(ramp);

/**
 * The time is Infinity for the whole answer.
 * @type {Record<Question, (answer: Answer, time: number, colours: Palette) => Tinting>}
 */
const tintings = {
  regions(answer, time, colours) {
    const { labels, flood } = answer;
    /** @param {number} i */
    const colour = (i) => colours.regions[(labels[i] - 1) % colours.regions.length];
    return {
      tint(i) {
        if (!labels[i] || flood[i] > time) return 0;
        return flood[i] > time - 1 ? mix(colour(i), colours.ink, 0.35) : colour(i);
      },
      label: (i) => (labels[i] && !(flood[i] > time) ? String(labels[i]) : ""),
      tell(i) {
        if (!labels[i]) return "";
        const { area, enclosed, sheep, wolves } = answer.region(labels[i]);
        const animals =
          sheep + wolves > 0
            ? `; ${sheep} sheep and ${counted(wolves, "wolf", "wolves")}, so the ${sheep > wolves ? "sheep" : "wolves"} win`
            : "";
        return `region ${labels[i]}, ${counted(area, "cell")}, ${enclosed ? "enclosed" : "on the border"}${animals}`;
      },
      keys: [{ name: "Regions, by number", colours: colours.regions.slice(1, 5) }],
    };
  },

  fill({ cells, flood, end }, time, colours) {
    /** @param {number} i */
    const isHole = (i) => cells[i] === cell.hole && time > end;
    return {
      tint(i) {
        if (flood[i] > time || flood[i] === Infinity) return isHole(i) ? colours.hole : 0;
        return flood[i] > time - 1 ? colours.front : colours.water;
      },
      hatched: isHole,
      label: (i) => (flood[i] <= time && time < Infinity ? brief(flood[i]) : ""),
      tell: (i) => (cells[i] === cell.hole ? "in a hole" : `outside, ${counted(flood[i], "step")} from the border`),
      keys: [
        { name: "Outside", colours: [colours.water] },
        { name: "Hole", colours: [colours.hole], hatched: true },
      ],
    };
  },

  breach({ flood, floodEnd, request }, time, colours) {
    const countsDoors = request.doors?.every((door) => door.cost === undefined);
    return {
      tint: (i) => (flood[i] <= time && flood[i] < Infinity ? colours.distance(flood[i] / floodEnd) : 0),
      label: (i) => (flood[i] <= time ? brief(flood[i]) : ""),
      tell(i) {
        if (flood[i] === Infinity) return "nobody can get here";
        return `${countsDoors ? counted(flood[i], "door") : `cost ${figure(flood[i])}`} from the nearest person`;
      },
      keys: [{ name: `${countsDoors ? "Doors" : "Cost"} from a person, 0 to ${figure(floodEnd)}`, colours: stopsOf(colours.distance) }],
    };
  },

  escape({ flood, floodEnd, walk, margins }, time, colours) {
    const plays = time < Infinity;
    /** @param {number} i */
    const burns = (i) => flood[i] <= time && flood[i] < Infinity;
    return {
      tint(i) {
        if (burns(i)) return colours.heat(plays ? Math.min(0.6, (time - flood[i]) / 10) : flood[i] / floodEnd);
        return plays && walk[i] <= time && walk[i] < flood[i] ? colours.water : 0;
      },
      hatched: (i) => !plays && !(margins[i] > 0),
      label: (i) => (burns(i) ? brief(flood[i]) : ""),
      tell(i) {
        const parts = [flood[i] < Infinity ? `fire at minute ${figure(flood[i])}` : "the fire never comes"];
        if (walk[i] < Infinity) parts.push(`the nearest person at minute ${figure(walk[i])}`);
        if (Number.isNaN(margins[i])) parts.push("no way leads out");
        else if (margins[i] <= 0) parts.push("too late from the start");
        else if (margins[i] < Infinity) parts.push(`leave before minute ${figure(margins[i])}`);
        return parts.join("; ");
      },
      keys: plays
        ? [
            { name: "Burning since", colours: [colours.heat(0), colours.heat(0.6)] },
            { name: "Within walking reach", colours: [colours.water] },
          ]
        : [
            { name: "The fire's minute", colours: stopsOf(colours.heat) },
            { name: "No escape from here", colours: [colours.heat(0.5)], hatched: true },
          ],
    };
  },

  path: ({ flood, floodEnd }, time, colours) => ({
    tint: (i) => (flood[i] <= time && flood[i] < Infinity ? colours.distance(flood[i] / floodEnd) : 0),
    label: (i) => (flood[i] <= time ? brief(flood[i]) : ""),
    tell: (i) => (flood[i] < Infinity ? `${figure(flood[i])} from the start` : "out of reach"),
    keys: [{ name: `From the start, 0 to ${figure(floodEnd)}`, colours: stopsOf(colours.distance) }],
  }),
};

/** @type {Record<number, string>} */
export const names = {
  [cell.wall]: "Wall",
  [cell.door]: "Door",
  [cell.opened]: "Door to open",
  [cell.sheep]: "Sheep",
  [cell.wolf]: "Wolf",
  [cell.person]: "Person",
  [cell.trapped]: "Trapped",
  [cell.fire]: "Fire",
  [cell.exit]: "Exit",
  [cell.start]: "Start",
  [cell.goal]: "Goal",
  [cell.mud]: "Mud",
};

/** The colours of the cells whose glyphs are too small to see. */
const specks = new Uint32Array(128);
for (const [symbol, colour] of [
  [cell.opened, 0xff4b16d6],
  [cell.sheep, 0xffffffff],
  [cell.wolf, 0xff000000],
  [cell.person, 0xffdc6816],
  [cell.start, 0xffdc6816],
  [cell.trapped, 0xff94245b],
  [cell.fire, 0xff142bd9],
  [cell.exit, 0xff508a0b],
  [cell.goal, 0xff8d12b3],
]) {
  specks[symbol] = colour;
}

/** Look is a sheet under an answer, which may be that of the sheet before the last stroke. */
export class Look {
  colours = palette();

  /** @param {Sheet} sheet @param {Answer | undefined} answer @param {number} time */
  constructor(sheet, answer, time) {
    const question = answer?.request.question ?? "show";
    this.sheet = sheet;
    this.answer = answer;
    this.time = time;
    this.isRace = question === "escape" && time < Infinity;
    this.found = answer?.cells ?? new Uint8Array();
    this.tinting = answer && question in tintings ? tintings[/** @type {Question} */ (question)](answer, time, this.colours) : undefined;
  }

  /** Returns what is on a cell when all is over. @param {number} i */
  outcome(i) {
    const { sheet, found } = this;
    if (sheet.file) {
      const mark = sheet.marks.size > 0 ? sheet.marks.get(i) : undefined;
      if (found.length === 0) return mark ?? cell.floor;
      return found[i] === cell.trapped ? found[i] : (mark ?? found[i]);
    }
    const drawn = sheet.cells[i];
    if (found[i] === cell.trapped && drawn === cell.person) return found[i];
    return found[i] === cell.opened && (drawn === cell.door || drawn === cell.wall) ? found[i] : drawn;
  }

  /** Returns what is on a cell now. @param {number} i */
  symbol(i) {
    const symbol = this.outcome(i);
    if (!this.isRace || !this.answer || symbol === cell.wall) return symbol;
    const since = this.time - this.answer.flood[i];
    if (symbol === cell.trapped) return since >= 0 ? symbol : cell.person;
    if (symbol === cell.exit || symbol === cell.fire) return symbol;
    return since >= 0 && since < 1 ? cell.fire : cell.floor; // Those who get out are on their routes.
  }

  /** @param {number} i @param {boolean} isTiny says that no glyph is drawn. */
  colour(i, isTiny) {
    const { colours, sheet } = this;
    const symbol = this.symbol(i);
    if (isTiny && specks[symbol]) return specks[symbol];
    let colour = symbol === cell.wall ? colours.wall : this.tinting?.tint(i) || colours.floor;
    if (symbol === cell.door) colour = mix(colour, colours.door, sheet.file ? 0.5 : 1);
    if (symbol === cell.mud) colour = mix(colour, colours.mud, 0.6);
    const own = sheet.file?.base[i] ?? 0; // 0 is no-data too.
    return own >>> 24 ? mix(colour, own, this.answer ? 0.14 : 1) : colour;
  }

  /** @param {number} i */
  hatched(i) {
    return !!this.tinting?.hatched?.(i) && this.outcome(i) !== cell.wall && this.found[i] !== cell.wall;
  }

  /** @param {number} i */
  label(i) {
    const own = this.sheet.file?.symbols[i];
    if (own && (!this.tinting || this.outcome(i) === cell.wall)) return String.fromCharCode(own);
    return this.outcome(i) === cell.wall ? "" : (this.tinting?.label?.(i) ?? "");
  }

  /** Says what is known of a cell. @param {number} i */
  tell(i) {
    const symbol = this.outcome(i);
    if (symbol === cell.wall) return this.sheet.file ? "not among the chosen cells" : "Wall";
    const told = this.found[i] === cell.wall ? "" : this.tinting?.tell(i);
    return [names[symbol], told].filter(Boolean).join(": ");
  }

  /** Returns the routes as far as they have come, each as its x and y in turn. */
  routes() {
    const { time } = this;
    return (this.answer?.routes ?? []).map((route) => {
      const points = [route[0], route[1]];
      for (let k = 3; k < route.length && route[k - 1] <= time; k += 3) {
        const share = Math.min(1, (time - route[k - 1]) / (route[k + 2] - route[k - 1] || 1e-9));
        points.push(route[k - 3] + share * (route[k] - route[k - 3]), route[k - 2] + share * (route[k + 1] - route[k - 2]));
      }
      return points;
    });
  }

  /** Returns the places that must show however small their cells are, unless they are a crowd. @returns {Pin[]} */
  pins() {
    const { sheet } = this;
    const pins = [];
    for (const symbol of [cell.opened, cell.sheep, cell.wolf, cell.exit, cell.fire, cell.goal, cell.start, cell.person, cell.trapped]) {
      const cells = new Set([...sheet.marks.keys()].filter((i) => this.outcome(i) === symbol));
      for (const layer of [sheet.cells, this.found]) {
        for (let i = layer.indexOf(symbol); i >= 0 && cells.size <= 100; i = layer.indexOf(symbol, i + 1)) {
          if (this.outcome(i) === symbol) cells.add(i);
        }
      }
      for (const i of cells.size <= 100 ? cells : []) {
        const now = this.symbol(i);
        if (hasGlyph(now)) pins.push({ x: i % sheet.width, y: Math.floor(i / sheet.width), symbol: now });
      }
    }
    return pins;
  }

  /** @returns {Key[]} */
  keys() {
    const keys = [...(this.tinting?.keys ?? [])];
    if (this.answer?.routes.length) keys.push({ name: "Route", colours: [this.colours.route], line: true });
    for (const symbol of [cell.opened, cell.trapped]) {
      if (this.found.includes(symbol)) keys.push({ name: names[symbol], symbol });
    }
    return keys;
  }
}
