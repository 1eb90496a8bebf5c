// The checks, in the order in which they are offered.

import { facetWords } from "../format";
import type { Check } from "./check";
import { concepts } from "./concepts";
import { dialogue } from "./dialogue";
import { faithfulness } from "./faithfulness";
import { reasons } from "./reasons";
import { recourse } from "./recourse";
import { stability } from "./stability";

export const checks: Check[] = [reasons, faithfulness, stability, recourse, concepts, dialogue];

for (const { facets } of checks) Object.assign(facetWords, facets);
