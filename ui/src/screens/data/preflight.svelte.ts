import { call } from "../../api/call";
import type { Plan, Preflight } from "../../api/types";
import { Work } from "../../api/work.svelte";

/** A project's latest preflight, and the plan that it was made for. */
export class PreflightRun {
  readonly work = new Work();
  result = $state.raw<Preflight | null>(null);
  #tried = $state("");

  async start(plan: Plan, project: string): Promise<void> {
    this.result = null;
    this.#tried = JSON.stringify([plan.recommender, plan.recourse]);
    const end = await this.work.follow(() => call("Preflight", { plan, project }));
    if (end?.kind === "preflight") this.result = end.preflight;
  }

  isFor(plan: Plan): boolean {
    return this.#tried === JSON.stringify([plan.recommender, plan.recourse]);
  }
}
