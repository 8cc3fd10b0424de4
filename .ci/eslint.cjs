// A page's scripts share one scope, so tsc checks the names that go between them.
module.exports = [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }], "prefer-const": "error", eqeqeq: "error" },
  },
  { files: ["arena/editor/*.js"], languageOptions: { sourceType: "module" }, rules: { "no-unused-vars": "error" } },
];
