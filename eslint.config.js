import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/dist", "target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["web/**", "trainer/src/**", "benchmark/sections/browser.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["benchmark/**", "scripts/**", "web/examples/**", "web/tests/**"],
    languageOptions: { globals: globals.node },
  },
];
