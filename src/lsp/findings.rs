//! What `--lint` finds, as the client's diagnostics and quick fixes.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DiagnosticRelatedInformation, DiagnosticSeverity,
    NumberOrString, PublishDiagnosticsParams, Range, TextEdit, Uri, WorkspaceEdit,
};

use super::program::Program;
use super::transport::Transport;
use super::workspace::Workspace;
use super::{Reply, Server};
use crate::diagnostic::{Diagnostic, Severity};

/// What the client is showing for each file.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, (Uri, Vec<lsp_types::Diagnostic>)>);

impl Published {
    /// Sends the findings of each buffer that has changed, and any others that differ from before.
    pub fn update(&mut self, workspace: &mut Workspace, out: &mut Transport) -> io::Result<()> {
        if !std::mem::take(&mut workspace.has_news) {
            return Ok(());
        }
        workspace.refresh();
        let touched = std::mem::take(&mut workspace.touched);
        let mut open = Vec::from_iter(workspace.buffers.keys().cloned());
        open.sort_by_key(|file| !touched.contains(file));
        let mut before = std::mem::take(&mut self.0);
        // The files that an open one loads have their findings shown too.
        let mut closed = IndexMap::<PathBuf, Rc<Program>>::new();
        let mut publish = |workspace: &Workspace, file: &Path, program: &Program| {
            let Some(uri) = workspace.uri_of(file) else { return Ok(()) };
            let found = program.findings_in(file).map(|it| converted(workspace, program, file, it));
            let (found, shown) = (Vec::from_iter(found), before.remove(file));
            if let Some((other, _)) = shown.as_ref().filter(|(other, _)| *other != uri) {
                send(out, other, &[], None)?;
            }
            let shown = shown.filter(|(other, _)| *other == uri).map(|(_, shown)| shown);
            if touched.iter().any(|it| it == file) || shown.unwrap_or_default() != found {
                send(out, &uri, &found, workspace.buffers.get(file).map(|it| it.version))?;
            }
            self.0.insert(file.to_owned(), (uri, found));
            io::Result::Ok(())
        };
        for file in &open {
            let program = workspace.program_of(file);
            publish(workspace, file, &program)?;
            let others = program.files().filter(|it| !workspace.buffers.contains_key(*it));
            let others = others.filter(|_| program.main == *file);
            closed.extend(others.map(|other| (other.to_owned(), program.clone())));
        }
        closed.iter().try_for_each(|(file, program)| publish(workspace, file, program))?;
        let mut gone =
            before.iter().filter(|(file, (_, it))| !it.is_empty() || touched.contains(file));
        gone.try_for_each(|(_, (uri, _))| send(out, uri, &[], None))
    }
}

fn send(
    out: &mut Transport,
    uri: &Uri,
    found: &[lsp_types::Diagnostic],
    version: Option<i32>,
) -> io::Result<()> {
    let params = PublishDiagnosticsParams::new(uri.clone(), found.to_vec(), version);
    out.notify("textDocument/publishDiagnostics", params)
}

fn converted(
    workspace: &Workspace,
    program: &Program,
    file: &Path,
    finding: &Diagnostic,
) -> lsp_types::Diagnostic {
    let mut labels = finding.labels();
    let range = labels.next().map(|(place, _)| workspace.gauge(file).range(place));
    let related = labels.filter_map(|(place, text)| {
        let location = workspace.location(program, place)?;
        Some(DiagnosticRelatedInformation { location, message: text.to_owned() })
    });
    let help = finding.help().map(|help| format!("\n{help}")).unwrap_or_default();
    lsp_types::Diagnostic {
        range: range.unwrap_or_default(),
        severity: Some(match finding.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            _ => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(finding.code().to_owned())),
        source: Some("hornbook".to_owned()),
        message: finding.message().to_owned() + &help,
        related_information: Some(Vec::from_iter(related)).filter(|all| !all.is_empty()),
        ..Default::default()
    }
}

/// Edits, gathered by file.
#[expect(clippy::mutable_key_type, reason = "the hash of a URI is that of its text")]
pub fn gathered(edits: impl IntoIterator<Item = (Uri, TextEdit)>) -> WorkspaceEdit {
    let mut changes = HashMap::<Uri, Vec<TextEdit>>::new();
    edits.into_iter().for_each(|(uri, edit)| changes.entry(uri).or_default().push(edit));
    WorkspaceEdit::new(changes)
}

impl Server {
    /// The fixes of each finding that has a label on the lines of the range.
    pub(super) fn quick_fixes(&mut self, params: CodeActionParams) -> Reply<Vec<CodeAction>> {
        let is_wanted = |kind: &CodeActionKind| "quickfix".starts_with(kind.as_str());
        if params.context.only.is_some_and(|kinds| !kinds.iter().any(is_wanted)) {
            return Ok(Vec::new());
        }
        let (file, program) = self.document(&params.text_document.uri);
        let (workspace, asked) = (&self.workspace, params.range);
        let ranges = |finding: &Diagnostic| {
            let own = finding.labels().filter(|(place, _)| program.file_of(place) == file);
            Vec::from_iter(own.map(|(place, _)| workspace.gauge(&file).range(place)))
        };
        let is_on_lines =
            |it: &Range| it.start.line <= asked.end.line && asked.start.line <= it.end.line;
        let is_under = |it: &Range| it.start <= asked.end && asked.start <= it.end;
        let mut near = Vec::from_iter(program.findings_in(&file));
        near.retain(|finding| ranges(finding).iter().any(is_on_lines));
        if near.iter().any(|finding| ranges(finding).iter().any(is_under)) {
            near.retain(|finding| ranges(finding).iter().any(is_under));
        }
        let mut actions = Vec::new();
        for finding in near {
            for (rank, fix) in finding.fixes().iter().enumerate() {
                let edits = fix.edits().map(|(place, text)| workspace.edit(&program, place, text));
                actions.extend(edits.collect::<Option<Vec<_>>>().map(|edits| CodeAction {
                    title: fix.title().to_owned(),
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![converted(workspace, &program, &file, finding)]),
                    edit: Some(gathered(edits)),
                    is_preferred: Some(rank == 0),
                    ..Default::default()
                }));
            }
        }
        Ok(actions)
    }
}
