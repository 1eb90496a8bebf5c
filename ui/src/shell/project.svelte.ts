import { SvelteMap } from "svelte/reactivity";

import { asError, call } from "../api/call";
import type { ApiError, CheckState, Job, Plan, ProjectView, ServerCost } from "../api/types";
import { Work } from "../api/work.svelte";
import { address, type Place } from "../routes";
import { PreflightRun } from "../screens/data/preflight.svelte";
import { namesServers } from "../screens/narrators/cast";
import { keptDraft } from "./drafts";
import { router } from "./router.svelte";

const REFRESH_MS = 3000;

/** An open project. It is kept while the window lives, and with it any running work. */
export class Project {
  view: ProjectView;
  /** The plan as the forms have it. */
  draft: Plan;
  /** Why the draft could not be saved. */
  refusal = $state.raw<ApiError | null>(null);
  /** What a run would send to servers, while the user is being asked. */
  costs = $state.raw<ServerCost[] | null>(null);
  /** Changes whenever the stored results may have. */
  revision = $state(0);
  readonly audit = new Work();
  readonly preflight = new PreflightRun();
  readonly modelExport = new Work();
  readonly verification = new Work();

  constructor(view: ProjectView) {
    this.view = $state.raw(view);
    this.draft = $state(keptDraft(view) ?? structuredClone(view.plan));
  }

  get path(): string {
    return this.view.path;
  }

  get edited(): boolean {
    return JSON.stringify(this.draft) !== JSON.stringify(this.view.plan);
  }

  /** Whether running would go on with a run that stopped part way. */
  get resumable(): boolean {
    return !this.view.plan_changed && !this.edited && this.view.checks.some((check) => !check.finished);
  }

  /** The named check of the latest run, or else its first. */
  check(name: string): CheckState | undefined {
    return this.view.checks.find(({ check }) => check === name) ?? this.view.checks[0];
  }

  link(place: Place): string {
    return address({ ...place, project: this.path });
  }

  go(place: Place): void {
    router.go({ ...place, project: this.path });
  }

  replace(place: Place): void {
    router.replace({ ...place, project: this.path });
  }

  /** Takes in a newer state from the engine, keeping any edits. */
  update(view: ProjectView): void {
    const follows = !this.edited;
    const shown = ({ run, checks }: ProjectView): string => JSON.stringify([run, checks]);
    if (shown(view) !== shown(this.view)) this.revision++;
    this.view = view;
    if (follows && this.edited) this.discard();
    const { job } = view;
    if (job && !job.end && job.id !== this.audit.job?.id) void this.#follow(() => Promise.resolve(job));
  }

  discard(): void {
    this.draft = structuredClone(this.view.plan);
    this.refusal = null;
  }

  /** Whether the draft is now the saved plan. */
  async save(): Promise<boolean> {
    if (!this.edited) return true;
    try {
      this.view = await call("SavePlan", { project: this.path, plan: $state.snapshot(this.draft) });
      this.discard();
      return true;
    } catch (thrown) {
      this.refusal = asError(thrown);
      return false;
    }
  }

  /** Saves the draft, then runs or resumes it. A plan that calls servers first shows what they would get. */
  async run({ agreed = false } = {}): Promise<void> {
    this.costs = null;
    if (!(await this.save())) {
      if (!["data", "narrators"].includes(router.route.screen)) this.go({ screen: "plan" });
      return;
    }
    let start = (): Promise<Job> => call("Audit", { project: this.path, plan_file: null });
    if (!agreed && namesServers(this.view.plan)) {
      try {
        const costs = await call("EstimateCost", { plan: this.view.plan });
        if (costs.length) return void (this.costs = costs);
      } catch (thrown) {
        start = () => Promise.reject(thrown as Error);
      }
    }
    await this.#follow(start);
  }

  async #follow(start: () => Promise<Job>): Promise<void> {
    if (this.audit.running) return;
    this.verification.clear();
    const timer = setInterval(() => void this.refresh(), REFRESH_MS);
    await this.audit.follow(start, () => {
      clearInterval(timer);
      return this.refresh();
    });
    this.revision++;
  }

  /** Has every screen show an earlier run, or with null the latest. */
  async showRun(run: number | null): Promise<void> {
    await call("ShowRun", { project: this.path, run });
    this.verification.clear();
    await this.refresh();
  }

  async refresh(): Promise<void> {
    // The audit's own polling reports an engine that is out of reach.
    const view = await call("OpenProject", { project: this.path }).catch(() => null);
    if (view) this.update(view);
  }
}

const opened = new SvelteMap<string, Project>();

export function adopt(view: ProjectView): Project {
  const project = opened.get(view.path) ?? new Project(view);
  opened.set(view.path, project);
  project.update(view);
  return project;
}

export const openedProject = (path: string): Project | undefined => opened.get(path);
