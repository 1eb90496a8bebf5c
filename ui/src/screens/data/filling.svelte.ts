import { call, type SuggestedKeys } from "../../api";
import { forget, strays, type ClassifierKeys } from "./columns";

const KEYS = ["id", "logged", "ignore", "wanted", "threshold", "protected", "dictionary"] as const;
type Key = (typeof KEYS)[number];
/** What was found of one model is not left standing for another. */
const OF_MODEL: Key[] = ["ignore", "wanted", "threshold"];

const valueOf = (keys: object, key: Key): unknown => Reflect.get(keys, key);
const written = (keys: object, key: Key): string => JSON.stringify(valueOf(keys, key) ?? null);

/** Fills a classifier's form in from its files. What the user has set or undone is left alone. */
export class Filling<Keys extends ClassifierKeys> {
  /** What was filled in or taken out, and why. */
  notes = $state.raw<string[]>([]);
  busy = $state(false);
  /** Where the form shows the notes. */
  shownIn: Element | undefined;
  /** The values that were filled in, as JSON. */
  #given: Partial<Record<Key, string>> = {};
  #turn = 0;
  readonly #form: () => { keys: Keys; blank: Keys } | null;
  readonly #ask: (keys: Keys) => Promise<SuggestedKeys>;

  /** `form` is null while there is nothing to fill in. */
  constructor(form: () => { keys: Keys; blank: Keys } | null, ask: (keys: Keys) => Promise<SuggestedKeys>) {
    this.#form = form;
    this.#ask = ask;
  }

  /** To be called when the user has chosen a file. A plan that is merely shown is never changed. */
  async run(): Promise<void> {
    const turn = ++this.#turn;
    this.busy = true;
    // The form's own previews say why a file can't be read.
    const notes = await this.#fill(() => turn === this.#turn).catch(() => []);
    if (turn === this.#turn) [this.notes, this.busy] = [notes, false];
  }

  async #fill(isLatest: () => boolean): Promise<string[]> {
    const form = this.#form();
    const path = form?.keys.table;
    if (!form || !path) return [];
    const { keys, blank } = form;
    const isCurrent = (): boolean => isLatest() && this.#form()?.keys === keys && keys.table === path;

    const { columns } = await call("FileColumns", { path, kind: "table", options: $state.snapshot(keys.read) });
    if (!isCurrent()) return [];
    const isOurs = (key: Key): boolean => written(keys, key) === (this.#given[key] ?? written(blank, key));
    const given = KEYS.filter((key) => key in this.#given && isOurs(key));
    const emptied = (some: Key[]): object =>
      Object.fromEntries(some.map((key) => [key, structuredClone(valueOf(blank, key))]));
    if (keys.columns.length && keys.columns.length !== columns.length) keys.columns = [];
    const gone = strays(keys, [...columns, ...keys.columns]);
    if (gone.length) forget(keys, blank, gone);
    for (const key of given) this.#given[key] = written(keys, key);
    const open = KEYS.filter(isOurs);
    const notes = gone.length ? [`This table lacks ${gone.join(", ")}, which the plan no longer names.`] : [];

    const found = await this.#ask({ ...($state.snapshot(keys) as Keys), ...emptied(open) }).catch(() => null);
    if (!found || !isCurrent()) return notes;
    for (const key of open.filter(isOurs)) {
      const value = [found[key]].flat().some((one) => one !== null) ? { [key]: found[key] } : null;
      if (!value && !OF_MODEL.includes(key)) continue;
      if (value || key in this.#given) Object.assign(keys, value ?? emptied([key]));
      if (value) this.#given[key] = written(keys, key);
      else delete this.#given[key];
    }
    return [...notes, ...found.notes];
  }
}
