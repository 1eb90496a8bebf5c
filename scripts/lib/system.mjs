// What must come from the operating system. Each need is probed, so it counts however it was installed.

import { systemPython } from "./python.mjs";
import { Stop, announce, onPath, output, run } from "./shell.mjs";

/**
 * @typedef {"command" | "window" | "pdf-tests" | "browser-tests" | "window-tests" | "slurm-tests"} Purpose
 * @typedef {{ purpose: Purpose, what: string, present: () => boolean, apt: string, dnf: string, pacman: string }} Need
 */

/** @type {Need[]} */
const LINUX = [
  {
    purpose: "command",
    what: "a C compiler and pkg-config",
    present: () => ["cc", "make", "pkg-config"].every(onPath),
    apt: "build-essential pkg-config",
    dnf: "gcc make pkgconf",
    pacman: "base-devel",
  },
  {
    purpose: "command",
    what: "Python with venv",
    present: () => systemPython() !== null,
    apt: "python3 python3-venv",
    dnf: "python3",
    pacman: "python",
  },
  {
    purpose: "window",
    what: "WebKitGTK",
    present: () => output(["pkg-config", ["--exists", "webkit2gtk-4.1", "dbus-1"]]) !== null,
    apt: "libwebkit2gtk-4.1-dev libdbus-1-dev librsvg2-common fonts-dejavu-core",
    dnf: "webkit2gtk4.1-devel dbus-devel",
    pacman: "webkit2gtk-4.1 dbus",
  },
  {
    purpose: "pdf-tests",
    what: "Poppler's tools and a Japanese font",
    present: () => ["pdftotext", "pdffonts", "pdftohtml"].every(onPath) && !!output(["fc-list", [":lang=ja"]]),
    apt: "poppler-utils fontconfig fonts-ipafont-gothic",
    dnf: "poppler-utils fontconfig google-noto-sans-cjk-fonts",
    pacman: "poppler fontconfig noto-fonts-cjk",
  },
  {
    purpose: "browser-tests",
    what: "Chromium",
    present: () => ["chromium", "chromium-browser", "google-chrome"].some(onPath),
    apt: "chromium",
    dnf: "chromium",
    pacman: "chromium",
  },
  {
    purpose: "window-tests",
    what: "WebKit's WebDriver, Xvfb and D-Bus",
    present: () => ["WebKitWebDriver", "Xvfb", "dbus-run-session"].every(onPath),
    apt: "webkit2gtk-driver xvfb dbus-x11",
    dnf: "/usr/bin/WebKitWebDriver xorg-x11-server-Xvfb dbus-daemon",
    pacman: "webkitgtk-6.0 xorg-server-xvfb dbus",
  },
  {
    purpose: "slurm-tests",
    what: "Slurm, MUNGE and iproute2",
    present: () => ["slurmctld", "slurmd", "sbatch", "munged", "ip"].every(onPath),
    apt: "slurmctld slurmd slurm-client munge iproute2",
    dnf: "slurm-slurmctld slurm-slurmd munge iproute",
    pacman: "slurm-llnl iproute2",
  },
];

/** @param {Purpose[]} purposes */
export function ensureSystem(purposes) {
  if (!onPath("cargo"))
    throw new Stop("Rust is not installed, or cargo is not on the PATH.\nGet it from https://rustup.rs.");
  if (process.platform === "darwin" && output(["xcode-select", ["--print-path"]]) === null) {
    throw new Stop("Apple's command line tools are missing.\nRun `xcode-select --install`, then try again.");
  }
  if (process.platform !== "linux") return;

  const missing = LINUX.filter((need) => purposes.includes(need.purpose) && !need.present());
  if (missing.length === 0) return;
  const what = missing.map((need) => need.what).join("; ");
  /** @param {"apt" | "dnf" | "pacman"} installer */
  const packages = (installer) => [...new Set(missing.flatMap((need) => need[installer].split(" ")))];
  if (!onPath("apt-get")) {
    throw new Stop(
      `Whyso needs: ${what}. Install them, then try again.\n` +
        `  Fedora: sudo dnf install ${packages("dnf").join(" ")}\n` +
        `  Arch:   sudo pacman -S --needed ${packages("pacman").join(" ")}`,
    );
  }
  announce(`Installing system packages (${what})`);
  installWithApt(packages("apt"));
}

/** @param {string[]} packages */
function installWithApt(packages) {
  const hint = `As root, run \`apt-get update && apt-get install ${packages.join(" ")}\`, then try again.`;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !onPath("sudo")) throw new Stop(`System packages are missing, and there is no sudo.\n${hint}`);
  /**
   * @param {string[]} args
   * @returns {import("./shell.mjs").Command}
   */
  const apt = (...args) => {
    const line = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=120", ...args];
    return isRoot ? ["env", line] : ["sudo", ["env", ...line]];
  };
  // One broken third-party source fails the update, though the install may not need it.
  output(apt("update"));
  run(apt("install", "--yes", "--no-install-recommends", ...packages), hint);
}
