import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";

import { mount } from "svelte";

import App from "./App.svelte";

mount(App, { target: document.body });
