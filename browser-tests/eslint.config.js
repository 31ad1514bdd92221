import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["crates/**"], languageOptions: { globals: globals.browser } },
  // A test also has functions that run in the page.
  { files: ["browser-tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
