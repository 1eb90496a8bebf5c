import type { StabilitySettings } from "../../api";
import { without } from "../../lists";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Settings from "./Settings.svelte";

export const stability: Check = defineCheck<StabilitySettings>({
  name: "stability",
  title: "Stability",
  question: "Does it hold under noise?",
  how: "Changes each history a little, asks again, and compares the texts.",
  compares: "A writer",
  blank: (choices) => choices.stability.blank,
  Settings,
  Case,
  onremove({ stability: settings }, name) {
    if (settings) settings.narrators = without(settings.narrators, name);
  },
  // As the plan's only check it stays, and the engine then says what it lacks.
  withoutModel: (settings, plan) => (plan.faithfulness ? null : settings),
  withModel: (before, now, isOffered) => now ?? { ...before, narrators: before.narrators.filter(isOffered) },
});
