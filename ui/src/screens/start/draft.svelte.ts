import { SvelteMap } from "svelte/reactivity";

import { Work, type Plan, type PlanChoices, type Preview } from "../../api";
import { checks } from "../../checks";
import type { Check, Subject } from "../../checks/check";
import { checksOf, fitRecommender, include, recommender, settingsOf, subjectsOf } from "../../checks/planned";
import { router } from "../../shell/router.svelte";
import { PreflightRun } from "../data/preflight.svelte";
import { leastLiked, SAMPLE_SIZE } from "../data/suggestions";

/** A project that is not yet made. It is kept when the user looks at another screen. */
export class Draft {
  plan: Plan;
  /** Null while the suggested ones stand. */
  name = $state<string | null>(null);
  folder = $state<string | null>(null);
  readonly download = new Work();
  readonly preflight = new PreflightRun();
  /** The ratings that `min_rating` was last suggested for. */
  #suggestedFor = "";
  readonly #others = new SvelteMap<Subject, Plan>();
  readonly #blank: Plan;

  constructor(blank: Plan) {
    const plan = structuredClone(blank);
    if (plan.recommender) plan.recommender.users = SAMPLE_SIZE;
    this.#blank = structuredClone(plan);
    this.plan = $state(plan);
  }

  suggest({ rating_range }: Preview): void {
    const { recommender } = this.plan;
    if (!recommender) return;
    const ratings = `${recommender.interactions}\n${rating_range}`;
    if (this.#suggestedFor !== ratings && this.#suggestedFor !== recommender.interactions) {
      recommender.min_rating = leastLiked(rating_range);
      this.#suggestedFor = ratings;
    }
  }

  get subject(): Subject {
    const isAudited = (subject: Subject): boolean => checksOf(subject).some((check) => settingsOf(this.plan, check));
    return subjectsOf(this.plan).find(isAudited) ?? recommender;
  }

  /** Turns to another subject. What was entered for each is kept. */
  turn(to: Subject, choices: PlanChoices): void {
    this.#others.set(this.subject, this.plan);
    const fresh = structuredClone(this.#blank);
    if (to !== recommender) {
      for (const check of checks) include(fresh, check, choices, check.subject === to);
      fresh.recommender = null;
      fitRecommender(fresh, choices);
    }
    this.plan = this.#others.get(to) ?? fresh;
  }

  /** Takes a plan from a file, whose own choices stand. */
  load(plan: Plan): void {
    this.#others.clear();
    this.plan = { ...plan, recommender: plan.recommender ?? (subjectsOf(plan).length ? null : this.plan.recommender) };
    this.#suggestedFor = plan.recommender?.interactions ?? this.#suggestedFor;
  }
}

let current: Draft | null = null;
let asked: Check | null = null;

/** Opens the start screen with this check alone. */
export function startWith(check: Check): void {
  asked = check;
  router.go({ screen: "start" });
}

export function currentDraft(choices: PlanChoices): Draft {
  current ??= new Draft(choices.blank);
  if (asked) {
    current.turn(asked.subject ?? recommender, choices);
    for (const check of checks) include(current.plan, check, choices, check === asked);
    asked = null;
  }
  return current;
}

export function forgetDraft(): void {
  current = null;
}
