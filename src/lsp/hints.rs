//! Help while reading and typing: hover, completion, the outline and indentation.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionList,
    CompletionTextEdit, DocumentOnTypeFormattingParams, DocumentSymbolParams, Documentation, Hover,
    HoverContents, MarkupContent, MarkupKind, Position, Range, SymbolKind,
    TextDocumentPositionParams, TextEdit,
};
use serde_json::{Value, json};

use super::{Reply, Server};
use crate::host::MemoryHost;
use crate::session::{self, Index, Outlined, Session, Subject, Usage};
use crate::source::plain_lines;

/// How many atoms of the program's data are offered.
const MOST_ATOMS: usize = 200;

/// A paragraph of help.
enum Block {
    Code(String),
    Prose(String),
    /// The user's own words, which are no Markdown.
    Comment(String),
}

/// `here` is the name of the file that the user is looking at.
fn own_help(index: &Index, predicate: usize, here: &str) -> Vec<Block> {
    let Some(first) = index.definitions(predicate).first().copied() else { return Vec::new() };
    let count = index.uses(predicate).filter(|it| it.usage == Usage::Head).count();
    let place = match first.place.name() == here {
        true => format!("line {}", first.place.start().0),
        false => first.place.file_and_line(),
    };
    let origin = match (first.usage, count) {
        (Usage::Head, 1) => format!("1 clause, at {place}"),
        (Usage::Head, _) => format!("{count} clauses, from {place}"),
        (Usage::Declaration, _) => format!("declared at {place}"),
        _ => format!("asserted at {place}"),
    };
    let title = Block::Code(format!("{}  % {origin}", index.predicates[predicate].indicator()));
    [title].into_iter().chain(index.comment(predicate).map(Block::Comment)).collect()
}

/// What `help/1` says of a predicate.
fn library_help(name: &str, arity: usize) -> Vec<Block> {
    let mut all = Session::with_host(MemoryHost::new()).help(name);
    if all.iter().any(|help| help.has_arity(arity)) {
        all.retain(|help| help.has_arity(arity));
    }
    let mut blocks = Vec::new();
    for help in all {
        blocks.extend([Block::Code(help.signatures.join("\n")), Block::Prose(help.text)]);
        let import = help.import.map(|name| format!("It needs `:- use_module(library({name})).`"));
        blocks.extend(import.map(Block::Prose));
        blocks.extend(Some(help.examples).filter(|it| !it.is_empty()).map(Block::Code));
    }
    blocks
}

/// Help is plain text but for its backquotes, and has signs such as `*` and `<` in it.
fn escaped(prose: &str) -> String {
    let (mut text, mut is_code) = (String::new(), false);
    for character in prose.chars() {
        is_code ^= character == '`';
        text.extend((!is_code && "\\*<~".contains(character)).then_some('\\'));
        text.push(character);
    }
    text
}

impl Server {
    fn markup(&self, blocks: &[Block]) -> Option<MarkupContent> {
        let fenced = |language, text: &str| {
            let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(3.max(longest + 1));
            format!("{fence}{language}\n{text}\n{fence}")
        };
        let has_markdown = self.client.has_markdown;
        let text = |block: &Block| match block {
            Block::Code(code) if has_markdown => fenced("prolog", code),
            Block::Comment(words) if has_markdown => fenced("text", words),
            Block::Prose(prose) if has_markdown => escaped(prose),
            Block::Code(text) | Block::Comment(text) | Block::Prose(text) => text.clone(),
        };
        let kind = if has_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        let value = Vec::from_iter(blocks.iter().map(text)).join("\n\n");
        (!value.is_empty()).then_some(MarkupContent { kind, value })
    }

    pub(super) fn hover(&mut self, params: TextDocumentPositionParams) -> Reply<Option<Hover>> {
        let Some(cursor) = self.cursor(&params) else { return Ok(None) };
        let Some(Subject::Name(mention)) = cursor.subject() else { return Ok(None) };
        let index = cursor.program.index();
        let predicate = &index.predicates[mention.predicate];
        let mut blocks = own_help(index, mention.predicate, cursor.at.name());
        // It may come from a library that is yet to be imported, or be still short of arguments.
        if predicate.is_provided || (blocks.is_empty() && mention.usage < Usage::Data) {
            blocks = library_help(&predicate.name, predicate.arity);
        }
        let range = Some(self.workspace.gauge(&cursor.file).range(&mention.place));
        Ok(self.markup(&blocks).map(|it| Hover { contents: HoverContents::Markup(it), range }))
    }

    pub(super) fn completions(
        &mut self,
        params: TextDocumentPositionParams,
    ) -> Reply<CompletionList> {
        let Some(cursor) = self.cursor(&params) else { return Ok(CompletionList::default()) };
        let index = cursor.program.index();
        let Some(word) = index.word_before(&cursor.at) else {
            return Ok(CompletionList::default());
        };
        let range = self.workspace.gauge(&cursor.file).range(&word);
        let item = |rank: u8, kind, label: &str, text: &str| CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            sort_text: Some(format!("{rank}{label}")),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, text.to_owned()))),
            ..Default::default()
        };
        let variables = index.variables_beside(&word);
        let variables = variables.iter().filter(|name| name.starts_with(word.text()));
        let mut items =
            Vec::from_iter(variables.map(|it| item(0, CompletionItemKind::VARIABLE, it, it)));
        for callable in index.callable_from(&word) {
            let (name, arity) = (&*callable.name, callable.arity);
            let own = callable.own.map(|own| index.predicates[own].indicator());
            let rank = if own.is_some() { 1 } else { 3 };
            let uri = params.text_document.uri.as_str();
            items.push(CompletionItem {
                label_details: Some(CompletionItemLabelDetails {
                    detail: Some(format!("/{arity}")),
                    description: None,
                }),
                data: Some(json!([uri, name, arity, own.is_some()])),
                detail: own.or_else(|| Some(format!("{name}/{arity}"))),
                ..item(rank, CompletionItemKind::FUNCTION, name, &callable.written)
            });
        }
        let atoms = if word.text().is_empty() { Vec::new() } else { index.atoms_from(&word) };
        let is_incomplete = word.text().is_empty() || atoms.len() > MOST_ATOMS;
        for atom in atoms.into_iter().take(MOST_ATOMS) {
            if items.iter().all(|known| known.label != atom) {
                items.push(item(2, CompletionItemKind::CONSTANT, atom, atom));
            }
        }
        Ok(CompletionList { is_incomplete, items })
    }

    /// Adds the help to a completion, once the user looks at it.
    pub(super) fn with_help(&mut self, item: CompletionItem) -> Reply<CompletionItem> {
        let data = serde_json::from_value(item.data.clone().unwrap_or_default());
        let Ok((uri, name, arity, is_own)): Result<(_, String, _, bool), _> = data else {
            return Ok(item);
        };
        let blocks = if is_own {
            let (file, program) = self.document(&uri);
            let index = program.index();
            let here = index.source(&file).map_or("", |source| &source.name);
            let named = index.predicates.iter().enumerate();
            let named = named.filter(|(_, it)| (&*it.name, it.arity) == (&*name, arity));
            named.flat_map(|(predicate, _)| own_help(index, predicate, here)).collect()
        } else {
            library_help(&name, arity)
        };
        let documentation = self.markup(&blocks).map(Documentation::MarkupContent);
        Ok(CompletionItem { documentation, ..item })
    }

    pub(super) fn outline(&mut self, params: DocumentSymbolParams) -> Reply<Vec<Value>> {
        let uri = params.text_document.uri;
        let (file, program) = self.document(&uri);
        let (index, gauge) = (program.index(), self.workspace.gauge(&file));
        let source = index.source(&file);
        let symbol = |Outlined { first, extent, clauses }| {
            let (name, kind) =
                (index.predicates[first.predicate].indicator(), SymbolKind::FUNCTION);
            let range = gauge.range(&extent);
            if !self.client.has_symbol_tree {
                return json!({ "name": name, "kind": kind, "location": { "uri": uri, "range": range } });
            }
            let detail = match clauses {
                0 => "dynamic".to_owned(),
                1 => "1 clause".to_owned(),
                _ => format!("{clauses} clauses"),
            };
            let own = gauge.range(&first.place);
            json!({ "name": name, "kind": kind, "detail": detail, "range": range, "selectionRange": own })
        };
        Ok(source.into_iter().flat_map(|it| index.outline(&it.name)).map(symbol).collect())
    }

    /// Indents the line that has just been started.
    pub(super) fn indentation(
        &mut self,
        params: DocumentOnTypeFormattingParams,
    ) -> Reply<Vec<TextEdit>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let (workspace, options) = (&self.workspace, params.options);
        let Some(buffer) = workspace.buffers.get(&workspace.path_of(&text_document.uri)) else {
            return Ok(Vec::new());
        };
        let start = Position::new(position.line, 0);
        let (before, rest) = buffer.text.split_at(workspace.encoding.offset(&buffer.text, start));
        let step = options.tab_size.clamp(1, 16) as usize;
        let before = plain_lines(before).replace('\t', &" ".repeat(step));
        let line = rest.lines().next().unwrap_or_default();
        if session::ends_in_text(&before) {
            return Ok(Vec::new());
        }
        let column = session::indentation(&before, line, step);
        let tabs = if options.insert_spaces { 0 } else { column / step };
        let indent = "\t".repeat(tabs) + &" ".repeat(column - tabs * step);
        let old = line.len() - line.trim_start_matches([' ', '\t']).len();
        let range = Range::new(start, Position::new(position.line, old as u32));
        Ok(Vec::from_iter((indent != line[..old]).then(|| TextEdit::new(range, indent))))
    }
}
