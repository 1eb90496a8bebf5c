// Starts a real local language model, for development and the slow tests: SmolLM2 (Allal et al.
// 2025, Apache 2.0) served by Ollama on loopback. All that it installs stays under .tools/.
//
//   npm run llm -- [135M] [360M] [1.7B] [--port N]

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, createWriteStream, existsSync, mkdirSync, openSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { tools } from "./lib/shell.mjs";

const SIZES = ["135M", "360M", "1.7B"];
const OLLAMA_PORT = 11434;
const FILES = [
  "config.json",
  "generation_config.json",
  "special_tokens_map.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "model.safetensors",
];

// Ollama does not read a safetensors folder's chat template, so ChatML is spelled out.
const MODELFILE = `FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
PARAMETER stop "<|im_start|>"
`;

/**
 * @typedef {object} LocalModels
 * @property {string} url What goes in a plan's `url`.
 * @property {string[]} models Their names, such as "smollm2:360m".
 * @property {Promise<unknown>} ended Settles when the server has gone, for any reason.
 * @property {() => Promise<void>} stop
 */

/**
 * Installs what is missing and starts the server. The caller must `stop` it.
 *
 * @param {{ sizes?: string[], port?: number }} [options] Port 0, the default, takes a free one.
 * @returns {Promise<LocalModels>}
 */
export async function startModels({ sizes = ["360M"], port = 0 } = {}) {
  const wanted = sizes.map(knownSize);
  const host = `127.0.0.1:${await freePort(port)}`;
  const url = `http://${host}`;
  const ollama = await findOllama();
  // A home of its own keeps a developer's Ollama, with its models and account, out of this.
  const home = join(tools, "ollama-home");
  mkdirSync(home, { recursive: true });
  const env = {
    ...process.env,
    HOME: home,
    USERPROFILE: home,
    OLLAMA_HOST: host,
    OLLAMA_MODELS: join(home, "models"),
    OLLAMA_NO_CLOUD: "1",
    OLLAMA_NOPRUNE: "1",
  };
  const logPath = join(home, "server.log");
  const log = openSync(logPath, "w");
  const server = spawn(ollama, ["serve"], { env, stdio: ["ignore", log, log] });
  closeSync(log);
  const ended = once(server, "exit");
  const kill = () => server.kill();
  process.once("exit", kill);
  const stop = async () => {
    process.off("exit", kill);
    kill();
    await ended;
  };

  try {
    let present;
    for (let tries = 0; !(present = await listModels(url)); tries++) {
      if (server.exitCode !== null || tries === 600) throw new Error(`Ollama did not start. See ${logPath}.`);
      await sleep(100);
    }
    for (const size of wanted) {
      if (present.includes(nameOf(size))) continue;
      const folder = await download(size);
      writeFileSync(join(folder, "Modelfile"), MODELFILE);
      console.error(`Importing ${nameOf(size)}`);
      await run(ollama, ["create", nameOf(size), "--quantize", "q8_0", "--file", "Modelfile"], { cwd: folder, env });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, models: wanted.map(nameOf), ended, stop };
}

/** @param {string} size */
function nameOf(size) {
  return `smollm2:${size.toLowerCase()}`;
}

/** @param {string} given A size, or a model's whole name. */
function knownSize(given) {
  const size = SIZES.find((size) => [size.toLowerCase(), nameOf(size)].includes(given.toLowerCase()));
  if (!size) throw new Error(`There is no SmolLM2 of size "${given}". Choose from ${SIZES.join(", ")}.`);
  return size;
}

/**
 * Binding first means that another program on the port is never mistaken for our server.
 *
 * @param {number} port
 * @returns {Promise<number>}
 */
async function freePort(port) {
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new Error("The port must be from 0 to 65535.");
  const probe = createServer().listen(port, "127.0.0.1");
  await once(probe, "listening").catch((cause) => {
    throw new Error(`Port ${port} is taken, perhaps by another Ollama. Choose one with --port.`, { cause });
  });
  const taken = /** @type {import('node:net').AddressInfo} */ (probe.address()).port;
  await once(probe.close(), "close");
  return taken;
}

/** @param {string} program */
function isInstalled(program) {
  return spawnSync(program, ["--help"], { stdio: "ignore" }).status === 0;
}

/** @returns {Promise<string>} */
async function findOllama() {
  const prefix = join(tools, "ollama");
  const own = process.platform === "win32" ? join(prefix, "Library/bin/ollama.exe") : join(prefix, "bin/ollama");
  if (existsSync(own)) return own;
  if (isInstalled("ollama")) return "ollama";
  const conda = ["micromamba", "mamba", "conda"].find(isInstalled);
  if (!conda) throw new Error("Install Ollama (https://ollama.com), or micromamba so that this script can fetch it.");
  console.error(`Installing Ollama from conda-forge into ${prefix}`);
  await run(conda, ["create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "ollama=0.24.0=cpu*"]);
  return own;
}

/**
 * @param {string} url
 * @returns {Promise<string[] | undefined>} Nothing while the server is not yet up.
 */
async function listModels(url) {
  const response = await fetch(`${url}/api/tags`, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  if (!response?.ok) return undefined;
  const { models } = /** @type {{ models: { name: string }[] }} */ (await response.json());
  return models.map((model) => model.name);
}

/**
 * @param {string} size
 * @returns {Promise<string>} The model's folder.
 */
async function download(size) {
  const name = `SmolLM2-${size}-Instruct`;
  const folder = join(tools, "models", name);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES) {
    const path = join(folder, file);
    if (existsSync(path)) continue;
    console.error(`Downloading ${name}/${file}`);
    const hub = process.env.HF_ENDPOINT ?? "https://huggingface.co";
    const response = await fetch(`${hub}/HuggingFaceTB/${name}/resolve/main/${file}`).catch((cause) => {
      throw new Error("Hugging Face could not be reached. Check the connection and run again.", { cause });
    });
    if (!response.ok || !response.body) throw new Error(`Hugging Face answered ${response.status} for ${file}.`);
    await pipeline(response.body, createWriteStream(`${path}.part`));
    renameSync(`${path}.part`, path);
  }
  return folder;
}

/**
 * Runs a program to its end. What it says is shown only if it fails.
 *
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options]
 */
async function run(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  let said = "";
  child.stderr.on("data", (text) => (said = (said + text).slice(-1000)));
  const [status] = await once(child, "close");
  if (status !== 0) throw new Error(`${program} ${args[0]} failed:\n${said}`);
}

async function main() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { port: { type: "string" } } });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit());
  const { url, models, ended } = await startModels({
    sizes: positionals.length > 0 ? positionals : undefined,
    port: Number(values.port ?? OLLAMA_PORT),
  });
  console.log(`Serving ${models.join(", ")}. Stop with Ctrl-C. In a plan:\n`);
  console.log(`[llm.local]\nurl = "${url}"\nmodel = "${models[0]}"`);
  await ended;
  throw new Error("Ollama has stopped. See .tools/ollama-home/server.log.");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await main().catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
}
