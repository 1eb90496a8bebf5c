// The one place that knows whether the workbench is in the desktop window or in a browser.

import { isTauri } from "@tauri-apps/api/core";

import { browserHost } from "./browser";
import { desktopHost } from "./desktop";

export type MenuCommand = "new" | "open" | "sample";

export interface PathRequest {
  /** A `project` is a folder that holds one; `save` names a file that need not exist. */
  kind: "file" | "files" | "folder" | "project" | "save";
  title: string;
  /** A folder to start in, or a file in it. For `save`, the suggested file. */
  near?: string;
  /** Without the dot. */
  extensions?: string[];
}

export interface Host {
  /** Rejects with an `ApiError`. */
  send(request: { type: string; args: unknown }): Promise<unknown>;
  /** None if the user thinks better of it, and several only for `files`. */
  choosePaths(request: PathRequest): Promise<string[]>;
  onMenu(listener: (command: MenuCommand) => void): void;
  /** The project that the program was started with. */
  launchProject(): Promise<string | null>;
}

export const host = {
  ...(isTauri() ? desktopHost() : browserHost()),
  choosePath: async (request: PathRequest): Promise<string | null> => (await host.choosePaths(request))[0] ?? null,
};
