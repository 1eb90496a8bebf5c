import { SvelteMap } from "svelte/reactivity";

import {
  asError,
  call,
  Work,
  type ApiError,
  type CheckState,
  type Job,
  type Plan,
  type ProjectView,
  type ServerCost,
} from "../api";
import { allFinished } from "../components";
import { address, type Place } from "../routes";
import { PreflightRun } from "../screens/data/preflight.svelte";
import { namesServers } from "../screens/narrators/narrators";
import { keptEdits, type Edits, type TypedPrompts } from "./drafts";
import { merged } from "./merging";
import { router } from "./router.svelte";

const REFRESH_MS = 3000;

/** An open project. It is kept while the window lives, and with it any running work. */
export class Project {
  view: ProjectView;
  /** The plan as the forms have it. */
  draft: Plan;
  /** They become files, which the draft names, when it is saved. */
  prompts: TypedPrompts;
  /** Set when the edits were moved onto a plan that was saved elsewhere, with what clashed. */
  overtaken = $state.raw<string[] | null>(null);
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
  /** The last save that was asked for, until it has ended, and how many have ended. */
  #saving: Promise<boolean> | null = null;
  #saves = 0;

  constructor(view: ProjectView) {
    const kept = keptEdits(view.path);
    this.view = $state.raw(view);
    this.draft = $state(kept?.draft ?? structuredClone(view.plan));
    this.prompts = $state(kept?.prompts ?? {});
    if (kept && kept.of !== JSON.stringify(view.plan)) this.#rebase(JSON.parse(kept.of) as Plan);
  }

  get path(): string {
    return this.view.path;
  }

  get edited(): boolean {
    return JSON.stringify(this.draft) !== JSON.stringify(this.view.plan) || this.#typedPrompts.length > 0;
  }

  get edits(): Edits | null {
    return this.edited ? { of: JSON.stringify(this.view.plan), draft: this.draft, prompts: this.prompts } : null;
  }

  get #typedPrompts(): [llm: string, prompt: string][] {
    const names = Object.keys(this.draft.llm);
    return names.flatMap((llm) => Object.keys(this.prompts[llm] ?? {}).map((name): [string, string] => [llm, name]));
  }

  /** Whether running would go on with a run that stopped part way. */
  get resumable(): boolean {
    return !this.edited && this.view.stopped.length > 0;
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
    const shown = ({ run, checks }: ProjectView): string => JSON.stringify([run, checks]);
    const earlier = this.view;
    if (shown(view) !== shown(earlier)) this.revision++;
    this.#show(view);
    if (view.plan_version !== earlier.plan_version) {
      this.#rebase(earlier.plan);
      // The user was being asked about another plan's servers.
      this.costs = null;
    }
    const { job } = view;
    if (job && !job.end && job.id !== this.audit.job?.id) void this.#follow(() => Promise.resolve(job));
  }

  /** Why a run failed says nothing of another plan, or of the same one once it is amended. */
  #show(view: ProjectView): void {
    const terms = ({ plan_version, lock }: ProjectView): string => `${plan_version} ${lock?.entries.length}`;
    if (this.audit.error && !this.audit.running && terms(view) !== terms(this.view)) this.audit.clear();
    this.view = view;
  }

  /** Moves the edits that were made to `base` onto the saved plan. */
  #rebase(base: Plan): void {
    const { value, clashes } = merged(base, $state.snapshot(this.draft), this.view.plan);
    this.draft = value;
    this.overtaken = this.edited ? [...(this.overtaken ?? []), ...clashes] : null;
  }

  discard(): void {
    this.draft = structuredClone(this.view.plan);
    this.prompts = {};
    this.refusal = this.overtaken = null;
  }

  /** Makes a typed prompt a file of the project, which the draft then names. */
  async usePrompt(llm: string, name: string): Promise<void> {
    const text = this.prompts[llm]?.[name];
    if (text === undefined) return;
    const path = await call("SavePrompt", { project: this.path, name, text });
    const settings = this.draft.llm[llm];
    if (settings) settings.prompts[name] = path;
    if (this.prompts[llm]?.[name] === text) delete this.prompts[llm][name];
  }

  /** Whether the plan that the forms show is now the saved one. Saves go one after another. */
  async save(): Promise<boolean> {
    if (!allFinished()) return false;
    const own = (this.#saving = (this.#saving ?? Promise.resolve()).then(() => this.#save()));
    return own.finally(() => void (this.#saving === own && (this.#saving = null)));
  }

  /** Makes one edit and saves it, unless that would also save edits that the user has not finished. */
  async amend(edit: (draft: Plan) => void): Promise<void> {
    const unfinished = this.edited && !this.#saving;
    edit(this.draft);
    if (!unfinished && !(await this.save()) && this.overtaken?.length === 0) await this.save();
  }

  async #save(): Promise<boolean> {
    if (!this.edited) return true;
    const seen = this.view.plan_version;
    try {
      for (const [llm, name] of this.#typedPrompts) await this.usePrompt(llm, name);
      const plan = $state.snapshot(this.draft);
      this.#show(await call("SavePlan", { project: this.path, plan, seen }));
      this.#saves++;
      // What was typed while that was on its way stays.
      this.#rebase(plan);
      this.refusal = this.overtaken = null;
      return true;
    } catch (thrown) {
      await this.refresh();
      this.refusal = this.view.plan_version === seen ? asError(thrown) : null;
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
    const { plan, plan_version: seen } = this.view;
    let start = (): Promise<Job> => call("Audit", { project: this.path, plan_file: null, seen });
    if (!agreed && namesServers(plan)) {
      try {
        const costs = (await call("EstimateCost", { plan })).filter(({ host }) => host);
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
    const saves = this.#saves;
    const view = await call("OpenProject", { project: this.path }).catch(() => null);
    // A reply that a save has crossed is older than what is shown.
    if (view && saves === this.#saves) this.update(view);
    else if (view) await this.refresh();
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
