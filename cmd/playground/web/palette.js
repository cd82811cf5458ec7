// The colours of the map. Each is a pixel of ImageData, read as one little-endian number.

/** @param {number} hex is 0xRRGGBB. */
const rgb = (hex) => (0xff000000 | ((hex & 255) << 16) | (hex & 0xff00) | (hex >> 16)) >>> 0;

/** Moves a colour toward another by a share from 0 to 1. @param {number} a @param {number} b @param {number} share */
export function mix(a, b, share) {
  const w = Math.round(share * 256);
  const outer = (((a & 0xff00ff) * (256 - w) + (b & 0xff00ff) * w) >>> 8) & 0xff00ff;
  const green = (((a & 0xff00) * (256 - w) + (b & 0xff00) * w) >>> 8) & 0xff00;
  return (0xff000000 | outer | green) >>> 0;
}

/** @param {number} colour */
export const css = (colour) => `rgb(${colour & 255} ${(colour >> 8) & 255} ${(colour >> 16) & 255})`;

/** @param {number} colour */
export const isDark = (colour) => 77 * (colour & 255) + 150 * ((colour >> 8) & 255) + 29 * ((colour >> 16) & 255) < 135 * 256;

/**
 * Returns the colour for a share from 0 to 1. Lightness runs one way along each ramp, so it
 * can be read in grey.
 * @param {number[]} stops @returns {(share: number) => number}
 */
function ramp(...stops) {
  const table = Uint32Array.from({ length: 256 }, (_, i) => {
    const position = (i / 256) * (stops.length - 1);
    const below = Math.floor(position);
    return mix(rgb(stops[below]), rgb(stops[below + 1]), position - below);
  });
  return (share) => table[share < 1 ? (share * 255) | 0 : 255];
}

const light = {
  floor: rgb(0xf6f4ee),
  wall: rgb(0x2c3345),
  ink: rgb(0x1b2130),
  front: rgb(0x1668dc),
  water: rgb(0xbfdcf5),
  hole: rgb(0xf8bd62),
  door: rgb(0xd9b987),
  mud: rgb(0x8a6a3f),
  route: rgb(0xd6164b),
  halo: rgb(0xffffff),
  distance: ramp(0xfbf3c4, 0xc6e8b9, 0x8ad0c6, 0x67a9d6, 0x7f86d2),
  heat: ramp(0xef7a3c, 0xf9b260, 0xfcdc9c, 0xfdf3d9),
  regions: [0xdfe8d2, 0x9ccbf2, 0xf9c87d, 0xf3aabd, 0x93dabb, 0xc5b4f0, 0xf0e383, 0x9de0e8, 0xeeb096, 0xc0dd8b, 0xeec0e6].map(rgb),
};

/** @type {typeof light} */
const dark = {
  floor: rgb(0x1a2030),
  wall: rgb(0x8b96ae),
  ink: rgb(0xeef1f8),
  front: rgb(0x8cc4ff),
  water: rgb(0x1f4268),
  hole: rgb(0xb9761b),
  door: rgb(0x8a6a3c),
  mud: rgb(0x6b4a1e),
  route: rgb(0xff6b93),
  halo: rgb(0x10141f),
  distance: ramp(0x4d7a3c, 0x1f6a62, 0x1d4f74, 0x293570, 0x2a1f52),
  heat: ramp(0xc2501c, 0x8f3a1f, 0x592a28, 0x2c212e),
  regions: [0x24332f, 0x245486, 0x87591a, 0x86354f, 0x1f6b50, 0x55429a, 0x6f671a, 0x1b6570, 0x87442b, 0x4b6a20, 0x7a3b72].map(rgb),
};

/** @typedef {typeof light} Palette */

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");
export const palette = () => (prefersDark.matches ? dark : light);
