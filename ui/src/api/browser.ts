// A browser pointed at `whyso serve`: requests go over HTTP, and paths are chosen in the page.

import { chooser } from "./chooser.svelte";
import { dropAt } from "./drop";
import type { Host } from "./host";
import type { ApiError } from "./types";

const TOKEN = "whyso.token";

const UNREACHABLE: ApiError = {
  code: "network",
  message: "Whyso is not answering.",
  hint: "Check that “whyso serve” is still running, and open the address that it printed.",
};

/** Moves a token out of the address, so that it is in no bookmark or history entry. */
function takeToken(): boolean {
  const token = /^#token=([^&]+)/.exec(location.hash)?.[1];
  if (!token) return false;
  sessionStorage.setItem(TOKEN, token);
  history.replaceState(history.state, "", `${location.pathname}#/`);
  return true;
}

/** Some file managers give a dropped file's address. Without this the browser would leave the page for the file. */
function takeDrops(): void {
  const isFile = ({ dataTransfer }: DragEvent): boolean =>
    ["Files", "text/uri-list"].some((type) => dataTransfer?.types.includes(type));
  addEventListener("dragover", (event) => isFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!isFile(event)) return;
    event.preventDefault();
    const addresses = (event.dataTransfer?.getData("text/uri-list") ?? "").matchAll(/^file:\/\/(?:\/(?=\w:))?(.+)$/gm);
    const paths = [...addresses].map(([, path = ""]) => decodeURIComponent(path));
    dropAt(event.clientX, event.clientY, paths);
  });
}

export function browserHost(): Host {
  takeDrops();
  takeToken();
  // Pasting a new server's address into the same tab changes only the fragment.
  addEventListener("hashchange", () => takeToken() && location.reload());

  return {
    async send(request) {
      let response: Response;
      let body: unknown;
      try {
        response = await fetch("/api", {
          method: "POST",
          headers: { "Content-Type": "application/json", Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` },
          body: JSON.stringify(request),
        });
        body = await response.json();
      } catch {
        throw UNREACHABLE;
      }
      if (!response.ok) throw body;
      return body;
    },
    choosePaths: (request) => chooser.ask(request),
    onMenu() {},
    launchProject: () => Promise.resolve(null),
  };
}
