// The messages between the page and its engine. ../internal/engine has the other side.

export type Question = "regions" | "fill" | "breach" | "escape" | "path";

export interface Request {
  question: Question | "open" | "show" | "solve";
  map: string;
  settings?: string;
  problem?: string;
  case?: number;
  save?: string;
  cells?: string;
  wall?: string;
  diagonals?: boolean;
  counts?: { name: string; cells: string }[];
  doors?: { cells: string; cost?: number }[];
  prices?: { cells: string; cost: number }[];
  from?: string[];
  to?: string[];
  hazard?: string[];
  exit?: string[];
  pace?: number;
  delay?: number;
  byValue?: boolean;
  costValues?: boolean;
  together?: boolean;
  safest?: boolean;
}

export type Bytes = Uint8Array<ArrayBuffer>;

/** The files that a request may read, by name. */
export type Files = Map<string, Blob | Bytes>;

export interface MapInfo {
  format: string;
  kind: string;
  holds: string;
  choices: string[];
  joiner: string;
}

export interface Reply {
  error?: string;
  command: string;
  notes?: string[];
  report: string;
  summary: string;
  width: number;
  height: number;
  info?: MapInfo;
  judged?: { problem: string; cases: number; question: Question; reasons?: string[] };
  layers: Partial<Record<Layer, Bytes>>;
}

type Layer = "cells" | "labels" | "regions" | "flood" | "walk" | "margins" | "routes" | "base" | "symbols" | "file";

export type ToWorker = { module: WebAssembly.Module; request: Request; files: Files };
export type FromWorker = { reply: Reply } | { task: string; share: number } | { crash: string };
