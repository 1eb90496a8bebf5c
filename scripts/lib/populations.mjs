// The sample project's simulated people, texts and dialogues, in greater numbers, as plans for whole audits.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A spliced dialogue has this many turns of one dialogue, and the later turns of another. */
const OPENING = 3;
const ENDINGS = 20;

const VIEWERS = `
[recommender]
interactions = "simulated-ratings.csv"
items = "films.csv"
min_rating = 4
model = "ease"
ease = { lambda = 200 }
users = 600
`;

const NOISE = `kinds = ["noise"]\nlevels = [3]\nrepeats = 1\n`;

const APPLICANTS = `
[recourse]
table = "simulated-applicants.csv"
outcome = "repaid"
wanted = "yes"
protected = ["sex", "age"]
people = 1000
[recourse.features]
savings = { direction = "up", step = 1000, max = 14000 }
`;

/** @param {string} file */
function readRows(file) {
  const lines = readFileSync(file, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/**
 * Writes each dialogue's opening, and the assistant's replies to it, before each of several dialogues' endings.
 * @param {string} sample
 */
function splice(sample) {
  const [utterances, replies] = ["model-written-dialogues", "simulated-replies"].map((name) =>
    readRows(join(sample, `${name}.jsonl`)),
  );
  // Each turn of the sample's dialogues follows one utterance of the seeker.
  const turns = new Map();
  const numbered = utterances.map((row) => {
    turns.set(row.dialogue, (turns.get(row.dialogue) ?? 0) + Number(row.speaker === "seeker"));
    return { ...row, turn: turns.get(row.dialogue) };
  });
  const ids = [...turns.keys()];
  for (const [name, rows] of Object.entries({ dialogues: numbered, replies })) {
    const spliced = ids.flatMap((first, at) =>
      Array.from({ length: ENDINGS }, (_, step) => ids[(at + step) % ids.length]).flatMap((second) =>
        [
          ...rows.filter((row) => row.dialogue === first && row.turn <= OPENING),
          ...rows.filter((row) => row.dialogue === second && row.turn > OPENING),
        ].map((row) => ({ ...row, dialogue: `${first}-${second}`, turn: name === "replies" ? row.turn : undefined })),
      ),
    );
    writeFileSync(join(sample, `spliced-${name}.jsonl`), spliced.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
}

/**
 * Each population's plan, to be saved in the sample's folder.
 * @param {string} sample a folder that `whyso demo` made, with the data set `shop-1000` in it
 * @returns {Record<string, string>}
 */
export function populations(sample) {
  splice(sample);
  const plan = readFileSync(join(sample, "plan.toml"), "utf8");
  const vendor = plan.match(/^\[concepts\.claims\.planted-vendor\]\n(.+\n)+/m)?.[0];
  if (vendor === undefined) throw new Error("The sample's plan has no planted vendor.");
  return {
    viewers: `${VIEWERS}
[faithfulness]
methods = ["smallest"]
narrators = ["rules", "planted-wrong-genre", "planted-same-for-all"]
[stability]
narrators = ["rules", "planted-latest-event", "planted-same-for-all", "planted-at-random"]
${NOISE}`,
    // Among the viewers, the honest narrator responds every time.
    shoppers: `
[recommender]
interactions = "shop-1000/simulated-purchases.csv"
items = "shop-1000/products.csv"
model = "ease"
users = 1000
[stability]
narrators = ["rules"]
${NOISE}`,
    applicants: `${APPLICANTS}debt = { direction = "down", step = 1000 }\n`,
    "frozen-debts": APPLICANTS,
    texts: `
[concepts]
world = "cv"
texts = 1000
pool = 200
training = 400
methods = ["propagate"]
${vendor}`,
    dialogues: `
[responder.simulated-assistant]
replies = "spliced-replies.jsonl"
[dialogue]
dialogues = "spliced-dialogues.jsonl"
labelled = "model-written-dialogues.jsonl"
responders = ["simulated-assistant", "planted-recommends-at-once"]
`,
  };
}
