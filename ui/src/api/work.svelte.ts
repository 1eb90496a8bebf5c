import { asError, call } from "./call";
import { codeQuestion, withConsent } from "./consent.svelte";
import type { ApiError, Job, JobEnd } from "./types";

const POLL_MS = 200;

/** Long work in the engine, followed until it ends. It outlives the screen that started it. */
export class Work {
  job = $state.raw<Job | null>(null);
  /** Why the latest attempt did not finish. Being stopped is one such reason. */
  error = $state.raw<ApiError | null>(null);
  running = $state(false);
  stopping = $state(false);

  /**
   * Gives the job's end, or null if it failed, was stopped or is running already. The work counts
   * as running until `settle` is done too, so that no screen shows the state in between.
   */
  async follow(start: () => Promise<Job>, settle?: () => Promise<void>): Promise<JobEnd | null> {
    if (this.running) return null;
    this.clear();
    this.running = true;
    try {
      return await withConsent(
        () => this.#toEnd(start),
        (consent) => codeQuestion.ask(consent),
      );
    } catch (thrown) {
      this.error = asError(thrown);
    } finally {
      await settle?.();
      this.running = this.stopping = false;
    }
    return null;
  }

  async #toEnd(start: () => Promise<Job>): Promise<JobEnd> {
    let job = (this.job = await start());
    while (!job.end) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = this.job = await call("JobState", { id: job.id });
    }
    return job.end.kind === "failed" ? Promise.reject(job.end.error) : job.end;
  }

  async stop(): Promise<void> {
    if (!this.job || !this.running) return;
    this.stopping = true;
    // If the engine is out of reach, the next poll says so.
    await call("CancelJob", { id: this.job.id }).catch(() => (this.stopping = false));
  }

  clear(): void {
    this.job = this.error = null;
  }
}
