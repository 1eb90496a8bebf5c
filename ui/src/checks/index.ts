// The checks, in the order in which they are offered.

import type { Check } from "./check";
import { concepts } from "./concepts";
import { dialogue } from "./dialogue";
import { faithfulness } from "./faithfulness";
import { recourse } from "./recourse";
import { stability } from "./stability";

export const checks: Check[] = [faithfulness, stability, recourse, concepts, dialogue];
