import { newToken } from "../../participant/link";

const KEY = "whyso.kiosk";

export interface Booth {
  project: string;
  study: string;
  pin: string;
  /** After so long without an answer, it is readied for the next participant. */
  idleMinutes: number;
  /** That of the participant who is at the machine. */
  token: string;
}

/** While it is on, the window shows a study and nothing else. A reload does not end it. */
class Kiosk {
  #booth = $state.raw(JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Booth | null);

  get booth(): Booth | null {
    return this.#booth;
  }

  /** Readies it for a new participant, or with null ends it. */
  turnTo(booth: Omit<Booth, "token"> | null): void {
    this.#booth = booth && { ...booth, token: newToken() };
    sessionStorage.setItem(KEY, JSON.stringify(this.#booth));
  }
}

export const kiosk = new Kiosk();
