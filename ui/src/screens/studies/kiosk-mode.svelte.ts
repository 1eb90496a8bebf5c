import { newToken } from "../../participant/link";

const KEY = "whyso.kiosk";
const MOST_LEFT = 3;

export interface KioskSetup {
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

const keyOfLeft = ({ project, study }: Omit<KioskSetup, "token">): string => `${KEY}:${study}:${project}`;

/** The latest first. */
export const leftIn = (setup: Omit<KioskSetup, "token">): Left[] =>
  JSON.parse(localStorage.getItem(keyOfLeft(setup)) ?? "[]") as Left[];

/** While it is on, the window shows a study and nothing else. A reload does not end it. */
class Kiosk {
  #setup = $state.raw(JSON.parse(sessionStorage.getItem(KEY) ?? "null") as KioskSetup | null);

  get setup(): KioskSetup | null {
    return this.#setup;
  }

  /** Readies it for a new participant, or for the one who left with `token`. Null ends it. */
  turnTo(setup: Omit<KioskSetup, "token"> | null, token = newToken()): void {
    if (setup) this.#list(setup, [], token);
    this.#setup = setup && { ...setup, token };
    sessionStorage.setItem(KEY, JSON.stringify(this.#setup));
  }

  remember(setup: KioskSetup, step: number, steps: number): void {
    this.#list(setup, [{ token: setup.token, step, steps, at: Date.now() }], setup.token);
  }

  #list(setup: Omit<KioskSetup, "token">, added: Left[], without: string): void {
    const others = leftIn(setup).filter(({ token }) => token !== without);
    localStorage.setItem(keyOfLeft(setup), JSON.stringify([...added, ...others].slice(0, MOST_LEFT)));
  }
}

export const kiosk = new Kiosk();
