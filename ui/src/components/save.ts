import { host } from "../api";
import { toast } from "./toast.svelte";

/** Asks for a file like `near`, and has `write` fill it. The sentence that it gives, or its error, is shown. */
export function saveAs(title: string, near: string, write: (path: string) => Promise<string | void>): Promise<void> {
  return toast.report(async () => {
    const path = await host.choosePath({ kind: "save", title, near, extensions: near.split(".").slice(-1) });
    if (path) return write(path);
  });
}
