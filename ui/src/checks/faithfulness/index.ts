import type { FaithfulnessSettings } from "../../api";
import { Scale } from "../../components/icons";
import { without } from "../../lists";
import { defineCheck, type Check } from "../check";
import Case from "./Case.svelte";
import Judges from "./judges/Judges.svelte";
import StudyUses from "./judges/StudyUses.svelte";
import Settings from "./Settings.svelte";

export const faithfulness: Check = defineCheck<FaithfulnessSettings>({
  name: "faithfulness",
  title: "Faithfulness",
  question: "Is the explanation true?",
  how: "Finds what in a history causes a recommendation, and tests the sentence against it.",
  compares: "A method or writer",
  facets: { narrator: "writer" },
  blank: (choices) => choices.blank.faithfulness,
  Settings,
  Case,
  StudyUses,
  tools: [{ name: "Judges", icon: Scale, also: "calibrate train labels", View: Judges }],
  onadd: (plan, name) => plan.faithfulness?.narrators.push(name),
  onremove({ faithfulness: settings }, name) {
    if (!settings) return;
    const [judge = "rules", ...other_judges] = without([settings.judge, ...settings.other_judges], name);
    Object.assign(settings, { judge, other_judges, narrators: without(settings.narrators, name) });
  },
  withoutModel(settings, { narrator }) {
    const logs = Object.keys(narrator).filter((name) => narrator[name]?.url === null);
    return { ...settings, narrators: logs };
  },
  withModel: (before, now, isOffered) =>
    now && { ...now, narrators: [...new Set([...before.narrators.filter(isOffered), ...now.narrators])] },
});
