// `npm run types`: writes ui/src/api/types.ts from the engine's API.

import { main, run } from "./lib/shell.mjs";

await main(() => {
  process.env.WHYSO_WRITE_TYPES = "1";
  run(["cargo", ["test", "--workspace", "--test", "engine", "types"]], "Mend the error above, then run this again.");
});
