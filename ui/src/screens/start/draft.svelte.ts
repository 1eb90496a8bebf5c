import type { Plan, PlanChoices, Preview } from "../../api/types";
import { Work } from "../../api/work.svelte";
import { checks, include, SUBJECTS, type Check, type Subject } from "../../checks";
import { router } from "../../shell/router.svelte";
import { leastLiked, SAMPLE_SIZE } from "../data/suggestions";

const subjectOf = (plan: Plan): Subject | undefined => SUBJECTS.find((table) => plan[table]);

/** A project that is not yet made. It is kept when the user looks at another screen. */
export class Draft {
  plan: Plan;
  /** Null while the suggested ones stand. */
  name = $state<string | null>(null);
  folder = $state<string | null>(null);
  readonly download = new Work();
  /** The ratings that `min_rating` was last suggested for. */
  #suggestedFor = "";
  #others: Partial<Record<Subject, Plan>> = {};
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
    return subjectOf(this.plan) ?? "recommender";
  }

  /** Turns to another subject. What was entered for each is kept. */
  turn(to: Subject, choices: PlanChoices): void {
    this.#others[this.subject] = this.plan;
    const own = to === "recommender" ? {} : { recommender: null, faithfulness: null, [to]: choices[to].blank };
    this.plan = this.#others[to] ?? structuredClone({ ...this.#blank, ...own });
  }

  /** Takes a plan from a file, whose own choices stand. */
  load(plan: Plan): void {
    this.#others = {};
    this.plan = { ...plan, recommender: plan.recommender ?? (subjectOf(plan) ? null : this.plan.recommender) };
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
    current.turn(asked.subject, choices);
    for (const check of checks) include(current.plan, check, choices, check === asked);
    asked = null;
  }
  return current;
}

export function forgetDraft(): void {
  current = null;
}
