import { MediaQuery } from "svelte/reactivity";

export type ThemeChoice = "system" | "light" | "dark";

const KEY = "whyso.theme";

class Theme {
  #choice = $state<ThemeChoice>("system");
  #systemIsDark = new MediaQuery("(prefers-color-scheme: dark)");

  constructor() {
    const stored = localStorage.getItem(KEY);
    if (stored === "light" || stored === "dark") this.#choice = stored;
  }

  get choice(): ThemeChoice {
    return this.#choice;
  }

  set choice(choice: ThemeChoice) {
    localStorage.setItem(KEY, (this.#choice = choice));
  }

  get shown(): "light" | "dark" {
    if (this.#choice !== "system") return this.#choice;
    return this.#systemIsDark.current ? "dark" : "light";
  }
}

export const theme = new Theme();
