import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["**/*.js", "**/*.jsx"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: {
      // Publishing joins the lines of a module, and knows only double quotes and backticks.
      semi: "error",
      quotes: ["error", "double", { allowTemplateLiterals: true }],
      "line-comment-position": "error",
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
];
