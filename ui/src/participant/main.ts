import "../styles/index.css";

import { mount } from "svelte";

import { overHttp } from "./link";
import Participant from "./Participant.svelte";
import { Session } from "./session.svelte";

const dark = matchMedia("(prefers-color-scheme: dark)");
const paint = (): void => void (document.documentElement.dataset.theme = dark.matches ? "dark" : "light");
dark.addEventListener("change", paint);
paint();

const { send, fromProlific } = overHttp(new URL(location.href));
mount(Participant, {
  target: document.body.appendChild(document.createElement("main")),
  props: { session: new Session(send), fromProlific },
});
