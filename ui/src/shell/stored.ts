import { query, type Answer, type Api, type Args, type Reply } from "../api";
import type { Project } from "./project.svelte";

/** As `query`, for a request about a project's results, which is made again whenever they may have changed. */
export function queryStored<Name extends keyof Api>(
  name: Name,
  args: () => Omit<Args<Name>, "project"> & { project: Project },
  delay = 0,
): Answer<Reply<Name>> {
  const withPath = (): Args<Name> => ({ ...args(), project: args().project.path }) as Args<Name>;
  return query(name, withPath, { delay, revision: () => args().project.revision });
}
