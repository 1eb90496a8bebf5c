// What the palette offers.

import {
  ChartNoAxesColumn,
  FlaskConical,
  Folder,
  FolderOpen,
  Monitor,
  Moon,
  Play,
  Plus,
  Sun,
  type Icon,
} from "../components/icons";
import type { Place } from "../routes";
import { commands } from "./commands.svelte";
import { destinations, findingsTabs } from "./places";
import type { Project } from "./project.svelte";
import { router } from "./router.svelte";
import { theme } from "./theme.svelte";

export interface Entry {
  name: string;
  kind: string;
  icon: Icon;
  /** Other words by which it is searched for. */
  also?: string;
  run(): unknown;
}

const command = (name: string, icon: Icon, run: () => unknown): Entry => ({ name, kind: "Command", icon, run });

export function within(project: Project, check: string): Entry[] {
  const place = (name: string, kind: string, icon: Icon, to: Place, also?: string): Entry => {
    return { name, kind, icon, also, run: () => project.go(to) };
  };
  const findings = (name: string, to: Place): Entry => place(name, "Findings", ChartNoAxesColumn, to);
  const tabs = project.view.checks.length ? findingsTabs(check).slice(1) : [];
  const run = command(project.resumable ? "Resume the audit" : "Run the audit", Play, () => project.run());
  return [
    ...destinations(check).map(({ name, icon, to, also }) => place(name, "Screen", icon, to, also)),
    ...project.view.checks.map(({ check, title }) => findings(title, { screen: "findings", check })),
    ...tabs.map(([name, to]) => findings(name, to)),
    ...(project.audit.running ? [] : [run]),
    place("New study", "Command", Plus, { screen: "study", name: "" }),
  ];
}

export function everywhere(): Entry[] {
  return [
    command("New project from my files", Plus, commands.new),
    command("Open a project…", FolderOpen, commands.open),
    command("Open the sample", FlaskConical, commands.sample),
    command("All projects", Folder, () => router.go({ screen: "welcome" })),
    command("Light theme", Sun, () => (theme.choice = "light")),
    command("Dark theme", Moon, () => (theme.choice = "dark")),
    command("System theme", Monitor, () => (theme.choice = "system")),
  ];
}
