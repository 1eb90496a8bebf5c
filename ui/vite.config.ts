import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte()],
  build: {
    // The desktop window is WebKit on Linux and macOS.
    target: ["safari16", "chrome111", "firefox115"],
    // The content policy allows no data: addresses.
    assetsInlineLimit: 0,
  },
  test: { include: ["{src,tests}/**/*.test.ts"], setupFiles: ["tests/setup.ts"] },
});
