// Prints, as JSON, what the TypeScript compiler makes of the files named as arguments: its
// complaints under `checkJs`, the code and declarations that it emits, and each doc it finds.

"use strict";

const ts = require("typescript");

const paths = process.argv.slice(2);
const program = ts.createProgram(paths, {
  checkJs: true,
  declaration: true,
  experimentalDecorators: true,
  jsx: ts.JsxEmit.Preserve,
  lib: ["lib.es2020.d.ts"],
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  noImplicitAny: false,
  outDir: "unused",
  removeComments: true,
  strict: true,
  stripInternal: true,
  target: ts.ScriptTarget.ES2022,
  types: [],
});

function complaints(file) {
  const found = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  return found.map((each) => ts.flattenDiagnosticMessageText(each.messageText, " "));
}

function emitted(file) {
  const texts = [];
  program.emit(file, (_, text) => texts.push(text));
  return texts;
}

function spelled(tag) {
  const parts = [tag.tagName, tag.name, tag.typeExpression].filter(Boolean);
  return parts.map((part) => part.getText()).join(" ");
}

function docs(node, found = []) {
  for (const doc of node.jsDoc ?? []) {
    const hasLink = typeof doc.comment === "object";
    const tags = (doc.tags ?? []).map(spelled);
    found.push({ above: node.getText().split(/\r?\n/)[0], hasLink, tags });
  }
  ts.forEachChild(node, (child) => void docs(child, found));
  return found;
}

function view(path) {
  const file = program.getSourceFile(path);
  return { complaints: complaints(file), emitted: emitted(file), docs: docs(file) };
}

console.log(JSON.stringify(paths.map(view)));
