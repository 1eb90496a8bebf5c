// The desktop window: requests go over Tauri's bridge, and dialogs are the system's own.

import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { open, save } from "@tauri-apps/plugin-dialog";

import { dropAt } from "./drop";
import type { Host, MenuCommand } from "./host";

export function desktopHost(): Host {
  void listen<{ paths: string[]; position: { x: number; y: number } }>("tauri://drag-drop", ({ payload }) =>
    dropAt(payload.position.x / devicePixelRatio, payload.position.y / devicePixelRatio, payload.paths),
  );
  return {
    send: (request) => invoke("call", { request }),
    async choosePaths({ kind, title, near, extensions }) {
      const filters = extensions && [
        { name: extensions.map((extension) => `.${extension}`).join(", "), extensions },
        { name: "All files", extensions: ["*"] },
      ];
      const options = { title, defaultPath: near || undefined, filters };
      const opening = { ...options, directory: kind === "folder" || kind === "project", multiple: kind === "files" };
      return [(await (kind === "save" ? save(options) : open(opening))) ?? []].flat();
    },
    onMenu: (listener) => void listen<MenuCommand>("menu", (event) => listener(event.payload)),
    launchProject: () => invoke("launch_project"),
  };
}
