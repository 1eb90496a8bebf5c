// What the welcome screen's buttons and the window's menu both do.

import { call, host, Work, type MenuCommand } from "../api";
import { toast } from "../components";
import { router } from "./router.svelte";

export const sample = new Work();
export const palette = $state({ open: false });

export function showProject(project: string): void {
  router.go({ screen: "findings", project, check: "" });
}

export const commands: Record<MenuCommand, () => void | Promise<void>> = {
  new: () => router.go({ screen: "start" }),

  open: () =>
    toast.report(async () => {
      const { projects_folder } = await call("Home", {});
      const project = await host.choosePath({ kind: "project", title: "Open a project", near: projects_folder });
      if (project) showProject((await call("OpenProject", { project })).path);
    }),

  async sample() {
    router.go({ screen: "welcome" });
    const end = await sample.follow(() => call("Demo", { folder: null }));
    // Someone who has gone on to other work is not pulled away from it.
    if (end?.kind === "audited" && router.route.screen === "welcome") showProject(end.project);
  },
};
