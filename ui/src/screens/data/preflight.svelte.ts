import { call, Work, type Plan, type Preflight } from "../../api";
import { checks } from "../../checks";
import { settingsOf } from "../../checks/planned";

function inputsOf(plan: Plan): string {
  const tried = checks.filter(({ subject }) => subject?.preflight);
  return JSON.stringify([plan.recommender, ...tried.map((check) => settingsOf(plan, check))]);
}

/** A project's latest preflight, and the plan that it was made for. */
export class PreflightRun {
  readonly work = new Work();
  result = $state.raw<Preflight | null>(null);
  #tried = $state("");

  async start(plan: Plan, project: string | null): Promise<void> {
    this.result = null;
    this.#tried = inputsOf(plan);
    const end = await this.work.follow(() => call("Preflight", { plan, project }));
    if (end?.kind === "preflight") this.result = end.preflight;
  }

  isFor(plan: Plan): boolean {
    return this.#tried === inputsOf(plan);
  }
}
