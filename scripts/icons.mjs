// Makes the PNG, ICO and ICNS files in icons/ from icon.svg. Needs rsvg-convert (librsvg).

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const folder = join(import.meta.dirname, "..", "icons");

/** @param {number} size */
function png(size) {
  return execFileSync("rsvg-convert", ["-w", `${size}`, "-h", `${size}`, join(folder, "icon.svg")]);
}

/**
 * A Windows icon: a directory of 16-byte entries, then the images.
 * @param {number[]} sizes
 */
function ico(sizes) {
  const images = sizes.map(png);
  const directory = Buffer.alloc(6 + 16 * sizes.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(sizes.length, 4);
  let offset = directory.length;
  images.forEach((image, n) => {
    const entry = directory.subarray(6 + 16 * n);
    entry.fill(sizes[n] % 256, 0, 2);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(image.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += image.length;
  });
  return Buffer.concat([directory, ...images]);
}

/**
 * A macOS icon file is a tagged block that holds one tagged block for each size.
 * @param {string} tag
 * @param {Buffer} content
 */
function block(tag, content) {
  const head = Buffer.alloc(8);
  head.write(tag);
  head.writeUInt32BE(content.length + 8, 4);
  return Buffer.concat([head, content]);
}

for (const size of [32, 128, 256, 512]) writeFileSync(join(folder, `${size}x${size}.png`), png(size));
writeFileSync(join(folder, "icon.ico"), ico([32, 16, 24, 48, 64, 256]));
const macSizes = Object.entries({ ic11: 32, ic12: 64, ic07: 128, ic08: 256, ic09: 512, ic10: 1024 });
const macImages = macSizes.map(([tag, size]) => block(tag, png(size)));
writeFileSync(join(folder, "icon.icns"), block("icns", Buffer.concat(macImages)));
