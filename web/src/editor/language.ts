// Tells the editor what Prolog looks like. The tokens and the indentation come from the engine.

import {
  Language,
  defineLanguageFacet,
  indentOnInput,
  indentService,
  indentUnit,
  languageDataProp,
  syntaxHighlighting,
  bracketMatching,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { type Input, NodeSet, NodeType, Parser, type PartialParse, Tree } from "@lezer/common";
import { classHighlighter, styleTags, tags } from "@lezer/highlight";

import { indentation, tokens } from "../engine/local";

/** In the order of `Highlight` in src/syntax/highlight.rs. */
const STYLES = {
  Atom: tags.atom,
  Functor: tags.propertyName,
  Symbol: tags.operator,
  Variable: tags.variableName,
  Number: tags.number,
  Quoted: tags.string,
  Comment: tags.comment,
  Bracket: tags.bracket,
  Punctuation: tags.separator,
  Illegal: tags.invalid,
};

const data = defineLanguageFacet({
  commentTokens: { line: "%", block: { open: "/*", close: "*/" } },
  indentOnInput: /^\s*(?:[;)\]}]|\*?->)$/,
});

const nodeSet = new NodeSet([
  NodeType.define({ id: 0, name: "Text", top: true, props: [[languageDataProp, data]] }),
  ...Object.keys(STYLES).map((name, index) => NodeType.define({ id: index + 1, name })),
]).extend(styleTags(STYLES));

/** A tree of one level, with a node for each token. */
function treeOf(text: string): Tree {
  const found = tokens(text);
  const buffer: number[] = [];
  for (let at = 0; at < found.length; at += 3) {
    buffer.push((found[at] ?? 0) + 1, found[at + 1] ?? 0, found[at + 2] ?? 0, 4);
  }
  return Tree.build({ buffer, nodeSet, topID: 0, length: text.length });
}

class TokenParser extends Parser {
  createParse(input: Input): PartialParse {
    const advance = (): Tree => treeOf(input.read(0, input.length));
    return { advance, parsedPos: 0, stoppedAt: null, stopAt: () => undefined };
  }
}

export const prolog: Extension = [
  new Language(data, new TokenParser(), [], "prolog"),
  syntaxHighlighting(classHighlighter),
  bracketMatching(),
  indentUnit.of("    "),
  indentOnInput(),
  indentService.of((context, at) =>
    indentation(context.state.sliceDoc(0, at), context.textAfterPos(at)),
  ),
];
