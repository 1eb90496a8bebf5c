// The least that a check can be.

import { defineCheck, type Check } from "../../src/checks/check";
import Case from "./Case.svelte";
import Settings from "./Settings.svelte";

export const toy: Check = defineCheck<{ most_words: number }>({
  name: "toy",
  title: "Toy",
  question: "Is the explanation short?",
  how: "Counts its words.",
  compares: "A narrator",
  blank: () => ({ most_words: 12 }),
  Settings,
  Case,
});
