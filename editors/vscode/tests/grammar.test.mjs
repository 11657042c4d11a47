// Runs the grammar in the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("../prolog.tmLanguage.json"),
});
const grammar = await registry.loadGrammar("source.prolog");

/** The innermost scope of the token that starts at the `§`. */
function scopeAt(text) {
  const lines = text.slice(0, text.indexOf("\n", text.indexOf("§")) >>> 0).split("\n");
  const last = lines.pop();
  const state = lines.reduce((before, line) => grammar.tokenizeLine(line, before).ruleStack, null);
  const { tokens } = grammar.tokenizeLine(last.replace("§", ""), state);
  return tokens.find((token) => token.startIndex === last.indexOf("§"))?.scopes.at(-1);
}

const CASES = {
  "§été(X) :- b.": "entity.name.function.definition",
  "a(§Élan).": "variable.other",
  "a §:- b.": "keyword.control",
  "a :-\n  §b(1).": "support.function",
  "a :- X §is 1.": "keyword.other",
  "a(§island).": "constant.other.atom",
  "a(§1.5e3).": "constant.numeric",
  "a(1)§.": "punctuation.terminator",
  "a :- X §=.. Y.": "keyword.operator",
  "a(0'%, 0''', 0'\", §X).": "variable.other",
  "a('it''s %', '', 'a\\'', §X).": "variable.other",
  'a("%", "\\x41\\", §X).': "variable.other",
  "a. §% it's": "comment.line.percentage",
  "/* a /* b */\n§c */": "comment.block",
  "/* it's */\n§a.": "entity.name.function.definition",
};

for (const [text, scope] of Object.entries(CASES)) {
  test(JSON.stringify(text), () => assert.equal(scopeAt(text), `${scope}.prolog`));
}
