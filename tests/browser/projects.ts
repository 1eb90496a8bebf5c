// Small projects that the command makes, for tests that are about the screens which follow. Everyone is simulated.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { expect, type Page } from "@playwright/test";

import { settled, writeFilms } from "./workbench";

const PROGRAM = process.env.WHYSO_BIN ?? resolve(import.meta.dirname, "../../target/debug/whyso");

export const FILMS = '[recommender]\ninteractions = "ratings.dat"\nitems = "movies.dat"\nmodel = "ease"\n';
export const LOANS = `[recourse]
table = "loans.csv"
id = "id"
outcome = "repaid"
wanted = "yes"
features = { pay = { direction = "up", step = 1000 }, debt = { direction = "down" } }
`;
export const CHATS =
  '[responder.logged]\nreplies = "replies.csv"\n[dialogue]\ndialogues = "chats.jsonl"\nresponders = ["logged"]\n';

export function writeLoans(folder: string): void {
  const rows = Array.from({ length: 120 }, (_, at) => {
    const [pay, debt] = [(at * 7) % 31, (at * 5) % 23];
    return `L${100 + at},${1000 * pay},${debt},${at % 2 ? "f" : "m"},${pay - debt > 5 ? "yes" : "no"}\n`;
  });
  writeFileSync(join(folder, "loans.csv"), `id,pay,debt,sex,repaid\n${rows.join("")}`);
}

function writeChats(folder: string): void {
  const turns = [
    ["Hello.", "no_strategy"],
    ["Which kind do you like?", "opinion_inquiry"],
    ['Watch "Heat".', "encouragement"],
  ];
  const messages = turns.flatMap(([content, strategy]) => [
    { role: "user", content: "Go on." },
    { role: "assistant", content, strategy },
  ]);
  const ids = Array.from({ length: 10 }, (_, at) => `chat${at}`);
  writeFileSync(join(folder, "chats.jsonl"), ids.map((id) => JSON.stringify({ id, messages })).join("\n"));
  writeFileSync(join(folder, "replies.csv"), `dialogue,turn,text\n${ids.map((id) => `${id},2,Watch it.\n`).join("")}`);
}

/** A folder with films, loans and chats, and the project `p` in it. */
export class Desk {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    for (const write of [writeFilms, writeLoans, writeChats]) write(folder);
  }

  /** What the command prints. It must end with this status. */
  run(words: string, status = 0): Promise<string> {
    const options = { cwd: this.#folder, env: { ...process.env, WHYSO_HOME: join(this.#folder, "home") } };
    return new Promise((done, failed) =>
      execFile(PROGRAM, words.split(" "), options, (error, out, said) =>
        (error?.code ?? 0) === status ? done(out) : failed(new Error(`${words} ended with ${error?.code}: ${said}`)),
      ),
    );
  }

  async rows<Row>(words: string): Promise<Row[]> {
    const lines = (await this.run(words)).trim().split("\n");
    return lines.map((line) => JSON.parse(line) as Row);
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.#folder, name), text);
  }

  audit(plan: string, status = 0): Promise<string> {
    this.write("plan.toml", plan);
    return this.run("audit plan.toml --project p", status);
  }

  /** Loads the page afresh at one of the project's screens. */
  async open(page: Page, screen: string, keys: Record<string, string> = {}): Promise<void> {
    const address = new URLSearchParams({ project: join(this.#folder, "p"), ...keys });
    await page.evaluate(`history.replaceState(null, "", "#/${screen}?${address}")`);
    await page.reload();
    await expect(page.getByRole("navigation", { name: "Project" })).toBeVisible();
    await settled(page);
  }
}
