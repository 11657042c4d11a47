//! Going to a definition, finding references, and renaming.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use lsp_types::{
    DocumentHighlight, Location, Range, ReferenceParams, RenameParams, TextDocumentPositionParams,
    Uri, WorkspaceEdit,
};

use super::findings::gathered;
use super::program::Program;
use super::{Reply, Server};
use crate::session::{Mention, Subject, Usage};
use crate::source::Place;

const NOTHING_HERE: &str = "There is no predicate and no variable here.";

/// A place in a file, and the program that the file is part of.
pub struct Cursor {
    pub file: PathBuf,
    pub program: Rc<Program>,
    pub at: Place,
}

impl Cursor {
    pub fn subject(&self) -> Option<Subject<'_>> {
        self.program.index().subject(&self.at)
    }
}

/// What tells one place from another, whichever program it was read for.
fn identity(program: &Program, place: &Place) -> (PathBuf, u32) {
    (program.file_of(place), place.span.start)
}

impl Server {
    pub(super) fn document(&mut self, uri: &Uri) -> (PathBuf, Rc<Program>) {
        self.workspace.refresh();
        let file = self.workspace.path_of(uri);
        (file.clone(), self.workspace.program_of(&file))
    }

    /// `None` if the file cannot be read, or has no such line.
    pub(super) fn cursor(&mut self, params: &TextDocumentPositionParams) -> Option<Cursor> {
        let (file, program) = self.document(&params.text_document.uri);
        let source = program.index().source(&file)?;
        let at = self.workspace.gauge(&file).place(source, params.position)?;
        Some(Cursor { file, program, at })
    }

    pub(super) fn definition(
        &mut self,
        params: TextDocumentPositionParams,
    ) -> Reply<Option<Vec<Location>>> {
        let Some(cursor) = self.cursor(&params) else { return Ok(None) };
        let locate = |place| self.workspace.location(&cursor.program, place);
        let subject = cursor.subject();
        let found = match &subject {
            None => Vec::new(),
            Some(Subject::Variable(_, all)) => Vec::from_iter(all.first().and_then(locate)),
            Some(Subject::File(path)) => Vec::from_iter(
                self.workspace.uri_of(path).map(|uri| Location::new(uri, Range::default())),
            ),
            Some(Subject::Name(mention)) => {
                let all = cursor.program.index().definitions(mention.predicate);
                all.into_iter().filter_map(|it| locate(&it.place)).collect()
            }
        };
        Ok(Some(found).filter(|found| !found.is_empty()))
    }

    /// Each program that shares a predicate with this one, through a file that both load, and the
    /// position of one of its mentions there.
    fn sharing(&mut self, program: &Rc<Program>, of: &Mention) -> Vec<(Rc<Program>, usize)> {
        let index = program.index();
        let own = index.mentions.iter().position(|it| std::ptr::eq(it, of));
        let mut found = Vec::from_iter(own.map(|own| (program.clone(), own)));
        let (mut files, mut done) = (HashSet::new(), 0);
        while let Some((program, at)) = found.get(done).cloned() {
            done += 1;
            let (index, name) = (program.index(), of.place.text().trim_matches('\''));
            let predicate = index.mentions[at].predicate;
            if index.predicates[predicate].is_provided {
                continue;
            }
            // An import under another name is not followed, since a renaming leaves it alone.
            let uses =
                index.uses(predicate).filter(|it| it.place.text().trim_matches('\'') == name);
            for place in uses.map(|mention| identity(&program, &mention.place)) {
                if !files.insert(place.0.clone()) {
                    continue;
                }
                for other in self.workspace.programs_with(&place.0) {
                    let is_same = |it: &Mention| {
                        it.place.span.start == place.1 && other.file_of(&it.place) == place.0
                    };
                    if found.iter().all(|(known, _)| known.main != other.main)
                        && let Some(at) = other.index().mentions.iter().position(is_same)
                    {
                        found.push((other, at));
                    }
                }
            }
        }
        found
    }

    pub(super) fn references(&mut self, params: ReferenceParams) -> Reply<Option<Vec<Location>>> {
        self.workspace.doubt_disk();
        let Some(cursor) = self.cursor(&params.text_document_position) else { return Ok(None) };
        let mut found = BTreeMap::new();
        match cursor.subject() {
            Some(Subject::Name(mention)) => {
                for (program, at) in self.sharing(&cursor.program, mention) {
                    let index = program.index();
                    let uses = index.uses(index.mentions[at].predicate);
                    let wanted = |it: &&Mention| {
                        params.context.include_declaration || it.usage != Usage::Head
                    };
                    for Mention { place, .. } in uses.filter(wanted) {
                        let location = || self.workspace.location(&program, place);
                        found.entry(identity(&program, place)).or_insert_with(location);
                    }
                }
            }
            Some(Subject::Variable(_, all)) => {
                for place in all.iter().skip(usize::from(!params.context.include_declaration)) {
                    let location = self.workspace.location(&cursor.program, place);
                    found.insert(identity(&cursor.program, place), location);
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(found.into_values().flatten().collect()))
    }

    pub(super) fn highlights(
        &mut self,
        params: TextDocumentPositionParams,
    ) -> Reply<Vec<DocumentHighlight>> {
        let Some(cursor) = self.cursor(&params) else { return Ok(Vec::new()) };
        let places = match cursor.subject() {
            Some(Subject::Variable(_, all)) => all,
            Some(Subject::Name(mention)) => {
                let uses = cursor.program.index().uses(mention.predicate).map(|it| &it.place);
                uses.filter(|place| place.name() == cursor.at.name()).cloned().collect()
            }
            _ => Vec::new(),
        };
        let gauge = self.workspace.gauge(&cursor.file);
        Ok(places
            .iter()
            .map(|it| DocumentHighlight { range: gauge.range(it), kind: None })
            .collect())
    }

    pub(super) fn prepare_rename(
        &mut self,
        params: TextDocumentPositionParams,
    ) -> Reply<Option<Range>> {
        let Some(cursor) = self.cursor(&params) else { return Ok(None) };
        let place = match cursor.subject() {
            Some(Subject::Variable(own, _)) => own,
            Some(Subject::Name(mention)) => {
                cursor.program.index().check_renamable(mention)?;
                mention.place.clone()
            }
            _ => return Ok(None),
        };
        Ok(Some(self.workspace.gauge(&cursor.file).range(&place)))
    }

    pub(super) fn rename(&mut self, params: RenameParams) -> Reply<WorkspaceEdit> {
        self.workspace.doubt_disk();
        let cursor = self.cursor(&params.text_document_position).ok_or(NOTHING_HERE.to_owned())?;
        let (new, mut changes) = (params.new_name.trim(), Vec::new());
        match cursor.subject() {
            Some(Subject::Variable(_, all)) => changes
                .push((cursor.program.clone(), cursor.program.index().rename_variable(&all, new)?)),
            Some(Subject::Name(mention)) => {
                for (program, at) in self.sharing(&cursor.program, mention) {
                    let index = program.index();
                    changes
                        .push((program.clone(), index.rename_predicate(&index.mentions[at], new)?));
                }
            }
            _ => return Err(NOTHING_HERE.to_owned().into()),
        }
        let mut edits = BTreeMap::new();
        for (program, own) in &changes {
            for (place, text) in own {
                let edit = self.workspace.edit(program, place, text);
                let edit = edit.ok_or_else(|| format!("{} cannot be changed.", place.name()))?;
                edits.insert(identity(program, place), edit);
            }
        }
        Ok(gathered(edits.into_values()))
    }
}
