// Writes bundle.js and the licences of what is in it. With --check, it only fails if either is out of date.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { outputFiles, metafile } = buildSync({
  entryPoints: ["editor.js"],
  outfile: "bundle.js",
  bundle: true,
  minify: true,
  target: "es2022",
  globalName: "Editor",
  banner: { js: "// `make editor` writes this file. It holds CodeMirror and Lezer, by Marijn Haverbeke and others, under the MIT licences in EDITOR-LICENSES." },
  metafile: true,
  write: false,
});

const inputs = Object.entries(metafile.outputs["bundle.js"].inputs).filter(([, { bytesInOutput }]) => bytesInOutput);
const packages = new Set(inputs.flatMap(([path]) => path.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? []));
const licences = [...packages].sort().map((name) => {
  const { version } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  return `== ${name} ${version} ==\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}\n`;
});

const files = {
  "bundle.js": outputFiles[0].text,
  "EDITOR-LICENSES": ["The editor that `arena serve` sends to browsers holds these packages.\n", ...licences].join("\n"),
};
for (const [name, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) {
    writeFileSync(name, text);
  } else if (readFileSync(name, "utf8") !== text) {
    console.error(`arena/editor/${name} isn't what its source builds. Run \`make editor\`, and commit the result.`);
    process.exitCode = 1;
  }
}
