const KEY = "whyso.name";

/** The name under which locks and reviews are recorded. It is remembered, so that it is typed once. */
class Signer {
  #name = $state<string | null>(localStorage.getItem(KEY) || null);

  get name(): string | null {
    return this.#name;
  }

  set name(name: string | null) {
    this.#name = name;
    localStorage.setItem(KEY, name ?? "");
  }
}

export const signer = new Signer();
