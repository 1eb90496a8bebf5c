// Three of the papers' own methods, each through its benchmark at the smallest size.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import nouns from "../../scripts/bench/nouns.mjs";
import paper from "../../scripts/bench/paper.mjs";
import wachter from "../../scripts/bench/wachter.mjs";
import { buildProgram } from "../../scripts/lib/cargo.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { startModels } from "../../scripts/llm.mjs";

const scratch = mkdtempSync(join(tmpdir(), "whyso-slow-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
process.env.WHYSO_HOME = join(scratch, "home");
const whyso = process.env.WHYSO_BIN;
const shared = (path) => join(root, "..", "shared", path);
const skip = !existsSync(shared(".")) && process.env.CI !== "true" && "the shared folder is missing";

/** The first users of ml-latest-small, in its own format and in MovieLens-1M's. */
function copies(users) {
  const lines = (name) =>
    readFileSync(shared(`data/ml-latest-small/${name}`), "utf8")
      .trim()
      .split(/\r?\n/);
  const ratings = lines("ratings.csv").filter((line, at) => at === 0 || Number.parseInt(line) <= users);
  const films = lines("movies.csv").map((line) => line.replace(/[^ -ÿ]/g, "?"));
  const film = (line) => {
    const [, id, title, genres] = line.match(/^(\d+),"?(.*?)"?,([^,]*)$/);
    return [id, title.replaceAll('""', '"'), genres].join("::");
  };
  const write = (folder, files, encoding) => {
    mkdirSync(join(scratch, folder));
    for (const [name, rows] of Object.entries(files))
      writeFileSync(join(scratch, folder, name), `${rows.join("\n")}\n`, encoding);
    return join(scratch, folder);
  };
  const dat = ratings.slice(1).map((line) => line.replaceAll(",", "::"));
  return [
    write("csv", { "ratings.csv": ratings, "movies.csv": films }, "utf8"),
    write("dat", { "ratings.dat": dat, "movies.dat": films.slice(1).map(film) }, "latin1"),
  ];
}

test(
  "the faithfulness paper's table is the same from either format, and takes a real narrator",
  { skip },
  async (context) => {
    const [csv, dat] = copies(30);
    const keep = join(scratch, "kept");
    const [first, second] = [
      await paper({ whyso, scratch, args: [csv] }),
      await paper({ whyso, scratch, args: [dat, "--keep", keep] }),
    ];
    // As pandas counts them.
    assert.deepEqual([second.data.users, second.data.films, second.data.ratings], [30, 406, 1314]);
    assert.deepEqual([first.strict, first.paper], [second.strict, second.paper]);
    const estimates = (findings, wanted) =>
      findings.filter(({ metric, group, subject }) => metric === wanted && group === null && subject !== "random");
    const [strict, lenient] = [second.strict, second.paper].map((findings) => estimates(findings, "success"));
    assert.equal(strict.length, 7);
    assert.ok(strict.every(({ estimate }, at) => estimate > 0.3 && estimate <= lenient[at].estimate));
    assert.equal(estimates(second.paper, "informativeness").filter(({ estimate }) => estimate > 0).length, 7);

    const server = await startModels({ sizes: ["135M"] });
    context.after(server.stop);
    const args = [dat, "--keep", keep, "--users", "1", "--url", server.url, "--narrator", server.models[0]];
    const narrated = estimates((await paper({ whyso, scratch, args })).paper, "linguistic_quality");
    assert.ok(narrated.some(({ subject, scored, unscored }) => subject === "smollm2-135m" && scored + unscored === 1));

    await assert.rejects(paper({ whyso, scratch, args: [keep] }), /neither ratings.dat/);
    writeFileSync(join(dat, "ratings.dat"), "1::2::5::9\n1,3,5,9\n");
    await assert.rejects(paper({ whyso, scratch, args: [dat] }), /Line 2 of ratings.dat/);
  },
);

test("the nouns of the keyword score are mostly spaCy's", { skip }, async () => {
  const results = await nouns({ shared, example: (name) => buildProgram("debug", "example", name), args: [] });
  for (const result of results.filter(({ tagger }) => tagger === "whyso"))
    assert.ok(result.precision > 0.85 && result.recall > 0.85 && result.gap < 0.08, JSON.stringify(result));
});

test(
  "wachter goes by gradients on exported models that have them, and comes near the least cost",
  { skip },
  async () => {
    const results = await wachter({ shared, whyso, scratch, args: ["10"] });
    assert.deepEqual(
      results.map(({ by }) => by),
      ["gradients", "gradients", "differences"],
    );
    for (const result of results)
      assert.ok(result.found > 0 && result.found === result.possible && result.ratio < 1.3, JSON.stringify(result));
  },
);
