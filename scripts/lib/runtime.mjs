// ONNX Runtime, in .tools/onnxruntime. It comes from Microsoft's Python wheel, which unlike their npm
// package carries the licence and the third-party notices, and is a fifth of the size.

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { pipInstall, requirements } from "./python.mjs";
import { Stop, announce, tools, windows } from "./shell.mjs";

const folder = join(tools, "onnxruntime");
export const library = windows ? "onnxruntime.dll" : `libonnxruntime.${process.platform === "darwin" ? "dylib" : "so"}`;
const LIBRARY_IN_WHEEL = /^(onnxruntime\.dll|libonnxruntime\.so[.\d]*|libonnxruntime[.\d]*\.dylib)$/;
export const NOTICES = ["LICENSE", "ThirdPartyNotices.txt", "Privacy.md"];

export function ensureRuntime() {
  const pin = /^onnxruntime==\S+/m.exec(requirements)?.[0];
  if (pin === undefined) throw new Error("scripts/requirements.txt pins no onnxruntime");
  // Whyso finds the library by itself, unless CARGO_TARGET_DIR puts it outside the checkout.
  process.env.WHYSO_ONNXRUNTIME ||= join(folder, library);
  const installed = join(folder, "installed.txt");
  if (existsSync(join(folder, library)) && existsSync(installed) && readFileSync(installed, "utf8") === pin) return;

  announce(`Fetching ONNX Runtime (${pin})`);
  mkdirSync(folder, { recursive: true });
  const unpacked = mkdtempSync(join(tools, "wheel-"));
  try {
    // The library is the same in every Python's wheel. Naming one lets an older Python fetch it.
    pipInstall("--no-deps", "--no-compile", "--python-version=3.12", "--target", unpacked, pin);
    const wheel = join(unpacked, "onnxruntime");
    const found = readdirSync(join(wheel, "capi")).find((name) => LIBRARY_IN_WHEEL.test(name));
    if (found === undefined) {
      throw new Stop(`The ${pin} package for this system holds no shared library.\nPlease report this message.`);
    }
    renameSync(join(wheel, "capi", found), join(folder, library));
    for (const notice of NOTICES) renameSync(join(wheel, notice), join(folder, notice));
    writeFileSync(installed, pin);
  } finally {
    rmSync(unpacked, { recursive: true, force: true });
  }
}
