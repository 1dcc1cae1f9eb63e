// Prints what TypeScript's parser makes of each JavaScript or TypeScript file, as a line of JSON.
// Run `npm install --prefix tests/tools`, then `node ecmascript.cjs` with one path on each line of
// its input.

"use strict";

const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const ts = require("../../tests/tools/node_modules/typescript");

function verdict(path) {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const code = createHash("sha256");
  const definitions = [];
  for (const node of nodesOf(file)) {
    // With each node's kind and size, the hash also shows a statement that ends somewhere else.
    const children = codeChildren(node);
    code.update(`${node.kind} ${children.length} ${children.length ? "" : node.getText()}\0`);
    const name = nameOf(node);
    if (name) {
      const { line } = file.getLineAndCharacterOfPosition(name.getStart());
      definitions.push([name.text ?? name.getText(), line + 1, hasDoc(node)]);
    }
  }
  return { path, valid: isValid(file), code: code.digest("hex"), definitions };
}

function* nodesOf(file) {
  const pending = [file];
  while (pending.length) {
    const node = pending.pop();
    yield node;
    for (const child of codeChildren(node).reverse()) pending.push(child);
  }
}

function codeChildren(node) {
  const isCode = (child) => !ts.isJSDoc(child) && child.getWidth() > 0;
  return node.getChildren().filter(isCode);
}

// The parser alone accepts type annotations in JavaScript; a program does not.
function isValid(file) {
  const options = { allowJs: true, noLib: true, noResolve: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => file };
  const program = ts.createProgram([file.fileName], options, host);
  return program.getSyntacticDiagnostics(file).length === 0;
}

// An expression counts where it is bound to a name, as in `const f = () => 1`.
function nameOf(node) {
  if (ts.isConstructorDeclaration(node)) {
    return node.getChildren().find((child) => child.kind === ts.SyntaxKind.ConstructorKeyword);
  }
  if (ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node)) {
    return boundName(node);
  }
  const isDeclaration =
    ts.isFunctionDeclaration(node) ||
    ts.isMethodDeclaration(node) ||
    ts.isMethodSignature(node) ||
    ts.isAccessor(node) ||
    ts.isClassDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isEnumDeclaration(node);
  return isDeclaration ? node.name : undefined;
}

function boundName(node) {
  const { parent } = node;
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
    const { left } = parent;
    if (left === node) return undefined;
    if (/^(module\.)?exports$/.test(left.getText()) && node.name) return node.name;
    return ts.isIdentifier(left) ? left : ts.isPropertyAccessExpression(left) && left.name;
  }
  const binds =
    (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name)) ||
    ts.isPropertyAssignment(parent) ||
    ts.isPropertyDeclaration(parent);
  return binds && parent.initializer === node ? parent.name : undefined;
}

function hasDoc(node) {
  return ts.getJSDocCommentsAndTags(node).length > 0;
}

for (const path of readFileSync(0, "utf8").split(/\r?\n/).filter(Boolean)) {
  console.log(JSON.stringify(verdict(path)));
}
