import { newToken } from "../../participant/link";

const KEY = "whyso.kiosk";
const MOST_LEFT = 3;

export interface Booth {
  project: string;
  study: string;
  pin: string;
  /** After so long without an answer, it is readied for the next participant. */
  idleMinutes: number;
  /** That of the participant who is at the machine. */
  token: string;
}

/** A sitting that was broken off, and that its participant can go on with. */
export interface Left {
  token: string;
  step: number;
  steps: number;
  /** In milliseconds since 1970. */
  at: number;
}

const keyOfLeft = ({ project, study }: Omit<Booth, "token">): string => `${KEY}:${study}:${project}`;

/** The latest first. */
export const leftIn = (booth: Omit<Booth, "token">): Left[] =>
  JSON.parse(localStorage.getItem(keyOfLeft(booth)) ?? "[]") as Left[];

/** While it is on, the window shows a study and nothing else. A reload does not end it. */
class Kiosk {
  #booth = $state.raw(JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Booth | null);

  get booth(): Booth | null {
    return this.#booth;
  }

  /** Readies it for a new participant, or for the one who left with `token`. Null ends it. */
  turnTo(booth: Omit<Booth, "token"> | null, token = newToken()): void {
    if (booth) this.#list(booth, [], token);
    this.#booth = booth && { ...booth, token };
    sessionStorage.setItem(KEY, JSON.stringify(this.#booth));
  }

  remember(booth: Booth, step: number, steps: number): void {
    this.#list(booth, [{ token: booth.token, step, steps, at: Date.now() }], booth.token);
  }

  #list(booth: Omit<Booth, "token">, added: Left[], without: string): void {
    const others = leftIn(booth).filter(({ token }) => token !== without);
    localStorage.setItem(keyOfLeft(booth), JSON.stringify([...added, ...others].slice(0, MOST_LEFT)));
  }
}

export const kiosk = new Kiosk();
