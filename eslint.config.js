import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  // These hand functions to the browser.
  {
    files: ["tests/e2e/page/**", "tests/e2e/support/browser.js", "bench/page.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["web/src/**/*.{ts,tsx}"],
    extends: [typescript.configs.recommended],
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
);
