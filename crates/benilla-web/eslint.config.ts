import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

/** It runs in the folder of all crates, to take in the script of the map export's page. */
export default defineConfig(
  globalIgnores(["benilla-web/dist", "benilla-web/wasm"]),
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: {
      parserOptions: {
        project: ["tsconfig.json", "tsconfig.export.json"],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    rules: {
      // The type checker finds those.
      "no-undef": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
);
