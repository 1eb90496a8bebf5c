import type { Plan, Preview } from "../../api/types";
import { Work } from "../../api/work.svelte";
import { leastLiked, SAMPLE_SIZE } from "../data/suggestions";

/** A project that is not yet made. It is kept when the user looks at another screen. */
export class Draft {
  plan: Plan;
  /** Null while the suggested ones stand. */
  name = $state<string | null>(null);
  folder = $state<string | null>(null);
  readonly download = new Work();
  /** The ratings that `min_rating` was last suggested for. */
  #suggestedFor = "";

  constructor(blank: Plan) {
    const plan = structuredClone(blank);
    if (plan.recommender) plan.recommender.users = SAMPLE_SIZE;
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

  /** Takes a plan from a file, whose own choices stand. */
  load(plan: Plan): void {
    this.plan = { ...plan, recommender: plan.recommender ?? this.plan.recommender };
    this.#suggestedFor = plan.recommender?.interactions ?? this.#suggestedFor;
  }
}

let current: Draft | null = null;

export function currentDraft(blank: Plan): Draft {
  return (current ??= new Draft(blank));
}

export function forgetDraft(): void {
  current = null;
}
