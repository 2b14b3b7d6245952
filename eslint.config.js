import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv", "build", "**/*.bundle.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
