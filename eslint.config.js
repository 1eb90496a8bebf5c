import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", ".tools", "test-results", "src-tauri/gen", "ui/dist", "ui/src/api/types.ts"]),
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { ignores: ["ui/src/**"], languageOptions: { globals: globals.node } },
  { files: ["ui/src/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: {
      // The type checker knows a component's type parameters, and this rule does not.
      "no-undef": "off",
      "svelte/no-useless-mustaches": ["error", { ignoreStringEscape: true }],
      // The content policy refuses style attributes, though not the `style:` directive.
      "no-restricted-syntax": [
        "error",
        { selector: "SvelteAttribute[key.name='style']", message: "The content policy refuses style attributes." },
      ],
    },
  },
);
