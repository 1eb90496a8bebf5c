// Opens the real window on a virtual display, and drives it over WebDriver through WebKitGTK's own server.

/* global document, requestAnimationFrame -- in functions that run in the page */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { builtPath } from "../../scripts/lib/cargo.mjs";
import { root } from "../../scripts/lib/shell.mjs";

/** The key under which WebDriver passes an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE = 60_000;

export const desktopProgram = process.env.WHYSO_DESKTOP_BIN ?? builtPath("debug", "whyso-desktop");

// An interrupted test must still reach the "exit" event, which ends the display and the driver.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Tries until `attempt` gives something truthy, and returns that. */
export async function until(what, attempt, patience = PATIENCE) {
  const deadline = Date.now() + patience;
  for (let cause; ; await sleep(100)) {
    const found = await attempt().catch((error) => void (cause = error));
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`, { cause });
  }
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A virtual display, and a home folder that holds nothing of the user's. Close it when done. */
export class Desktop {
  home = mkdtempSync(join(tmpdir(), "whyso-window-"));
  /** What the window and its helpers printed. */
  log = "";
  #children = [];
  #driver;

  async start() {
    const screen = ["-screen", "0", "1440x900x24", "-nolisten", "tcp"];
    const xvfb = this.#spawn("Xvfb", ["-displayfd", "1", ...screen], process.env);
    const [display] = await Promise.race([
      once(xvfb.stdout, "data"),
      once(xvfb, "exit").then(() => Promise.reject(new Error(`Xvfb did not start. ${this.log}`))),
    ]);
    this.env = {
      ...process.env,
      DISPLAY: `:${String(display).trim()}`,
      GDK_BACKEND: "x11",
      GTK_THEME: "Adwaita",
      NO_AT_BRIDGE: "1",
      TAURI_WEBVIEW_AUTOMATION: "true",
      WHYSO_HOME: join(this.home, "whyso"),
      XDG_CACHE_HOME: join(this.home, "cache"),
      XDG_CONFIG_HOME: join(this.home, "config"),
      XDG_DATA_HOME: join(this.home, "data"),
    };
    const port = await freePort();
    this.#spawn("dbus-run-session", ["--", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`], this.env);
    this.#driver = `http://127.0.0.1:${port}`;
    await until("WebKitWebDriver", () => command("GET", `${this.#driver}/status`));
  }

  async openWindow(args, binary = desktopProgram) {
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const { sessionId } = await command("POST", `${this.#driver}/session`, { capabilities });
    return new Window(`${this.#driver}/session/${sessionId}`);
  }

  async close() {
    for (const child of this.#children.reverse()) {
      if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(-child.pid);
      await once(child, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Each program leads a process group, so that what it starts ends with it. */
  #spawn(program, args, env) {
    const child = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.log += text));
    const end = () => process.kill(-child.pid);
    process.on("exit", end);
    for (const event of ["exit", "error"]) child.on(event, () => process.off("exit", end));
    this.#children.push(child);
    return child;
  }
}

async function command(method, url, body) {
  const request = { method, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE) };
  const response = await fetch(url, request).catch((cause) => {
    throw new Error(`The driver did not answer ${method} ${url}.`, { cause });
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

class Window {
  #session;

  constructor(session) {
    this.#session = session;
  }

  /** Runs a function in the page, and gives what it returns or resolves to. */
  evaluate(body, ...args) {
    return this.send("POST", "execute/sync", { script: `return (${body})(...arguments)`, args });
  }

  /** Waits for an element that matches `selector` and holds `text`. */
  find(selector, text = "", patience = PATIENCE) {
    const search = (selector, text) =>
      [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
    return until(`${selector} ${text}`, () => this.evaluate(search, selector, text), patience);
  }

  /** Clicks with the pointer, as soon as the element is there and nothing covers it. */
  click(selector, text = "") {
    return until(`a click on ${selector} ${text}`, async () => {
      const element = await this.find(selector, text);
      await this.send("POST", `element/${element[ELEMENT]}/click`, {});
      return true;
    });
  }

  /** Its audit may be slow, in a development build on a busy machine. */
  async openSample() {
    await this.click("button", "Open the sample");
    await this.find("h1", "Findings", 4 * PATIENCE);
  }

  /** Types into the field with this label, and leaves it. */
  async enter(label, text) {
    const field = await this.evaluate((label) => label.control, await this.find("label", label));
    await this.send("POST", `element/${field[ELEMENT]}/clear`, {});
    await this.send("POST", `element/${field[ELEMENT]}/value`, { text: `${text}\uE004` });
  }

  texts(selector) {
    const read = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent.trim());
    return this.evaluate(read, selector);
  }

  /** Saves test-results/window/NAME.png, once the page has had time to paint. */
  async screenshot(name) {
    await this.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    await sleep(300);
    const folder = join(root, "test-results", "window");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.png`), Buffer.from(await this.send("GET", "screenshot"), "base64"));
  }

  send(method, path, body) {
    return command(method, `${this.#session}/${path}`, body);
  }

  close() {
    return command("DELETE", this.#session);
  }
}
