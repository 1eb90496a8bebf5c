// The ways to ask the engine, and the types of what is asked and answered.

export { Attempt } from "./attempt.svelte";
export { asError, call, type Args, type Reply } from "./call";
export { host, type MenuCommand, type PathRequest } from "./host";
export { query, type Answer } from "./query.svelte";
export { Work } from "./work.svelte";
export type * from "./types";
