import { SvelteMap } from "svelte/reactivity";

import { Work, type Job, type JudgeTask, type ReadOptions } from "../../../api";
import { toast } from "../../../components";
import type { Project } from "../../../shell/project.svelte";

export const TASKS: (readonly [JudgeTask, string])[] = [
  ["match", "Fit"],
  ["readability", "Readability"],
];

/** A file of people's labels, and the question that they answered. */
export type Labels = { task: JudgeTask; labels: string | null; read: ReadOptions };

export const noLabels = (): Labels => ({ task: "match", labels: null, read: { columns: {} } });

/** What each dialog that starts such work takes. */
export interface StartProps {
  onstart: (title: string, begin: () => Promise<Job>) => void;
  onclose: () => void;
}

/** A project's calibration or training. It goes on while other screens are shown. */
export class Training {
  readonly work = new Work();
  title = $state("");

  /** Runs the work, and then has the screens read the project again. */
  async start(project: Project, title: string, begin: () => Promise<Job>): Promise<void> {
    this.title = title;
    const end = await this.work.follow(begin);
    project.revision++;
    if (end?.kind === "calibrated") toast.show(`Findings by ${end.judge} now say how well it agrees with people.`);
    if (end?.kind === "judge_trained") toast.show("The judge is trained. A plan can now use it.");
    if (end?.kind === "narrator_tuned") toast.show(`Ollama now serves ${end.tuning.model}.`);
    if (end?.kind === "written") toast.show(`The pairs are in ${end.files.join(", ")}.`);
  }
}

const trainings = new SvelteMap<string, Training>();

/** Call it while a component is being set up. */
export function trainingOf(project: Project): Training {
  const training = trainings.get(project.path) ?? new Training();
  trainings.set(project.path, training);
  return training;
}
