import type { Plan, Preview, RecoursePlan } from "../../api/types";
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
  #other: Plan | null = null;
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

  /** Turns from a recommender to a classifier, or back. What was entered for the other is kept. */
  turn(classifier: RecoursePlan): void {
    const other = this.#other ?? {
      ...structuredClone(this.#blank),
      ...(this.plan.recommender && { recommender: null, faithfulness: null, recourse: structuredClone(classifier) }),
    };
    [this.#other, this.plan] = [this.plan, other];
  }

  /** Takes a plan from a file, whose own choices stand. */
  load(plan: Plan): void {
    this.#other = null;
    this.plan = { ...plan, recommender: plan.recommender ?? (plan.recourse ? null : this.plan.recommender) };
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
