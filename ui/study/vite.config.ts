// The participant's page: a bundle of its own, which holds none of the workbench's code.

import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  // Relative, so that a proxy may serve it under any path.
  base: "./",
  build: {
    target: ["safari16", "chrome111", "firefox115"],
    assetsInlineLimit: 0,
    outDir: "../dist/study",
    emptyOutDir: true,
  },
});
