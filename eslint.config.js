import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";
import { internalMembers } from "./tools/lint/internalMembers.js";

export default defineConfig(
  globalIgnores(["**/dist/", ".cache/", "docs/api/", "**/*.generated.ts"]),
  js.configs.recommended,
  ts.configs.recommended,
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  {
    files: ["{src,worker,cli,scenes,bench,demo,examples,tools}/**/*.ts"],
    ignores: ["**/vite.config.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // babylon-mmd's enums cannot be imported in plain Node, so the format's codes are compared as numbers.
      "@typescript-eslint/no-unsafe-enum-comparison": "off",
    },
  },
  {
    files: ["{src,worker,cli}/**/*.ts"],
    ignores: ["**/vite.config.ts"],
    plugins: { layers: { rules: { "internal-members": internalMembers } } },
    rules: { "layers/internal-members": "error" },
  },
  // AssemblyScript has 64-bit integer literals.
  { files: ["assembly/**/*.ts"], rules: { "no-loss-of-precision": "off" } },
  {
    files: ["assembly/**/*.ts"],
    ignores: ["assembly/base/**"],
    rules: {
      "no-restricted-globals": [
        "error",
        { name: "heap", message: "Use base/memory.ts, which the checked build watches." },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "NewExpression", message: "Nothing frees this. Use Memory.temporary or Memory.allocate." },
      ],
    },
  },
);
