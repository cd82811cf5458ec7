// The five questions: their words, their tools, and what each asks of the engine.

import { cell } from "./sheet.js";

/** @import { Question, Request } from "./protocol.js" */
/** @import { Sheet } from "./sheet.js" */

/**
 * @typedef {object} Topic
 * @property {string} title
 * @property {string} about
 * @property {string} clock names the unit in which it is played.
 * @property {number[]} symbols are what a drawing may hold besides floor.
 * @property {number[]} marks are what may be put on a file.
 */

/** @type {Record<Question, Topic>} */
export const topics = {
  regions: {
    title: "What is in each region?",
    about:
      "Cells that touch make a region. A flood from its first cell finds all of it. The sheep of a region survive if they outnumber its wolves.",
    clock: "Step",
    symbols: [cell.wall, cell.sheep, cell.wolf],
    marks: [],
  },
  fill: {
    title: "What is enclosed?",
    about: "Flood the map from its border. Whatever stays dry is a hole. With diagonals, the flood slips between corners.",
    clock: "Step",
    symbols: [cell.wall],
    marks: [],
  },
  breach: {
    title: "How few doors must open?",
    about:
      "Everybody must get off the map, and a door is opened only once. So sharing a way can beat each one's own best. The flood counts doors from the nearest person.",
    clock: "Cost",
    symbols: [cell.wall, cell.door, cell.person],
    marks: [cell.person],
  },
  escape: {
    title: "Who gets out before the fire?",
    about:
      "A person takes a minute a cell, and a tie with the fire is lost. The way out is an exit or, if there is none, the map's border.",
    clock: "Minute",
    symbols: [cell.wall, cell.person, cell.fire, cell.exit],
    marks: [cell.person, cell.fire, cell.exit],
  },
  path: {
    title: "How far, and which way?",
    about: "The flood spreads from the start, nearest cells first. A step costs the mean of its two cells, and mud is dear.",
    clock: "Distance",
    symbols: [cell.wall, cell.mud, cell.start, cell.goal],
    marks: [cell.start, cell.goal],
  },
};

/** @param {string} name @returns {name is Question} */
export const isQuestion = (name) => Object.hasOwn(topics, name);

/**
 * Returns what a sheet asks. If it lacks a place, that is only to see its cells, and lacks says so.
 * @param {Question} question @param {Sheet} sheet
 * @returns {{ request: Request, lacks?: string }}
 */
export function requestOf(question, sheet) {
  const { options, file } = sheet;
  /** @type {Request} */
  const shown = { question: "show", map: sheet.name, settings: file?.settings };
  shown[options.pick === "wall" ? "wall" : "cells"] = options.cells;
  /** @type {Request} */
  const request = { ...shown, question, diagonals: !!options.diagonals };
  /** @param {number} symbol @param {string} option */
  const places = (symbol, option) => [...sheet.places(symbol), ...(options[option] ? [options[option]] : [])];

  switch (question) {
    case "regions":
      request.byValue = !!options.byValue;
      request.counts = [
        ...sheet.places(cell.sheep).map((cells) => ({ name: "sheep", cells })),
        ...sheet.places(cell.wolf).map((cells) => ({ name: "wolves", cells })),
      ];
      break;
    case "breach":
      request.from = places(cell.person, "from");
      request.together = !!options.together;
      request.doors = places(cell.door, "doors").map((cells) => ({ cells }));
      if (Number(options.walls) > 0) request.doors.push({ cells: "#", cost: Number(options.walls) });
      if (request.from.length === 0) return { request: shown, lacks: "Put a person on the map" };
      break;
    case "escape":
      request.from = places(cell.person, "from");
      request.hazard = places(cell.fire, "hazard");
      request.exit = places(cell.exit, "exit");
      request.pace = Number(options.pace ?? 1);
      request.delay = Number(options.delay ?? 0);
      request.safest = !!options.safest && request.from.length > 0;
      if (file && request.from.length + request.hazard.length === 0) {
        return { request: shown, lacks: "Put people and a fire on the map" };
      }
      break;
    case "path":
      request.from = places(cell.start, "from");
      request.to = places(cell.goal, "to");
      request.costValues = !!options.costValues;
      request.prices = sheet.places(cell.mud).map((cells) => ({ cells, cost: Number(options.mud ?? 5) }));
      if (request.from.length === 0) return { request: shown, lacks: "Put a start on the map" };
      if (request.to.length === 0) return { request: shown, lacks: "Put a goal on the map" };
      break;
  }
  return { request };
}
