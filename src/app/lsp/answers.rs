//! The analysis's answers, in the protocol's shapes.

use lsp_types::*;

use super::file::OpenFile;
use crate::advice::document::{Completion, Problem, Role, Topic, WordHelp};
use crate::diagnostic::Mend;

/// Brackets get no colour from here.
const TOKEN_TYPES: [(Role, SemanticTokenType); 10] = [
    (Role::Comment, SemanticTokenType::COMMENT),
    (Role::Text, SemanticTokenType::STRING),
    (Role::Number, SemanticTokenType::NUMBER),
    (Role::Keyword, SemanticTokenType::KEYWORD),
    (Role::Operator, SemanticTokenType::OPERATOR),
    (Role::BuiltIn, SemanticTokenType::METHOD),
    (Role::Constant, SemanticTokenType::ENUM_MEMBER),
    (Role::Procedure, SemanticTokenType::FUNCTION),
    (Role::Variable, SemanticTokenType::VARIABLE),
    (Role::Local, SemanticTokenType::PARAMETER),
];

/// Only the first completions come with their help, which takes time and room.
const MOST_EXPLAINED: usize = 60;

pub(super) fn capabilities() -> ServerCapabilities {
    let characters = |all: &str| Some(all.chars().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let colors = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TOKEN_TYPES.map(|each| each.1).into(),
            token_modifiers: Vec::new(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let rename =
        RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: characters(":-"),
            ..Default::default()
        }),
        code_action_provider: Some(true.into()),
        hover_provider: Some(true.into()),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters(" "),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(colors.into()),
        document_on_type_formatting_provider: Some(DocumentOnTypeFormattingOptions {
            first_trigger_character: "\n".into(),
            more_trigger_character: characters("]"),
        }),
        ..Default::default()
    }
}

/// The fence is longer than any run of backticks in the code, so that a comment cannot end it.
fn markdown(WordHelp { form, explanation, code }: WordHelp) -> MarkupContent {
    let fence = "`".repeat(code.split(|each| each != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let code = if code.is_empty() { code } else { format!("\n\n{fence}logo\n{code}\n{fence}") };
    MarkupContent { kind: MarkupKind::Markdown, value: format!("`{form}`\n\n{explanation}{code}") }
}

impl OpenFile {
    fn diagnostic(&self, problem: &Problem) -> Diagnostic {
        let hint = problem.hint.iter().map(|hint| format!("hint: {hint}"));
        let lines: Vec<_> =
            [&problem.message].into_iter().chain(&problem.notes).cloned().chain(hint).collect();
        Diagnostic {
            range: self.range(problem.range.clone()),
            severity: Some(if problem.is_warning {
                DiagnosticSeverity::WARNING
            } else {
                DiagnosticSeverity::ERROR
            }),
            source: Some("starling".into()),
            message: lines.join("\n"),
            ..Default::default()
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.document.problems().iter().map(|problem| self.diagnostic(problem)).collect()
    }

    /// A quick fix for each mend of the problems on some lines.
    pub fn quick_fixes(&self, lines: Range) -> Vec<CodeAction> {
        let is_there = |problem: &&Problem| {
            let Range { start, end } = self.range(problem.range.clone());
            start.line <= lines.end.line && lines.start.line <= end.line
        };
        let fix = |problem: &Problem, mend: &Mend| {
            let edits =
                mend.edits.iter().map(|edit| TextEdit::new(self.range(edit.span.range()), edit.text.clone()));
            CodeAction {
                title: mend.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.diagnostic(problem)]),
                edit: Some(WorkspaceEdit::new([(self.uri.clone(), edits.collect())].into())),
                ..Default::default()
            }
        };
        let problems = self.document.problems().iter().filter(is_there);
        problems.flat_map(|problem| problem.mends.iter().map(move |mend| fix(problem, mend))).collect()
    }

    pub fn completions(&self, at: usize) -> CompletionList {
        let (range, completions) = self.document.completions(at);
        let range = self.range(range);
        let item = |(place, Completion { word, role, inputs }): (usize, Completion)| CompletionItem {
            kind: Some(match role {
                Role::Keyword => CompletionItemKind::KEYWORD,
                Role::Operator => CompletionItemKind::OPERATOR,
                Role::Constant => CompletionItemKind::CONSTANT,
                Role::Variable | Role::Local => CompletionItemKind::VARIABLE,
                _ => CompletionItemKind::FUNCTION,
            }),
            detail: Some(inputs).filter(|inputs| !inputs.is_empty()),
            documentation: (place < MOST_EXPLAINED)
                .then(|| self.document.help(&word).map(markdown).map(Documentation::MarkupContent))
                .flatten(),
            sort_text: Some(format!("{place:05}")),
            text_edit: Some(TextEdit::new(range, word.clone()).into()),
            label: word,
            ..Default::default()
        };
        // A family unfolds as its word is typed, so the editor has to ask again.
        CompletionList { is_incomplete: true, items: completions.into_iter().enumerate().map(item).collect() }
    }

    pub fn hover(&self, at: usize) -> Option<Hover> {
        let (range, help) = self.document.hover(at)?;
        Some(Hover { contents: HoverContents::Markup(markdown(help)), range: Some(self.range(range)) })
    }

    pub fn signature(&self, at: usize) -> Option<SignatureHelp> {
        let call = self.document.call_at(at)?;
        let mut label = call.name.clone();
        // By their places, since an input's name may also be part of the word's, as `x` is of `setxy`.
        let parameter = |input: &String| {
            let start = label.encode_utf16().count() as u32 + 1;
            label = format!("{label} {input}");
            let label = ParameterLabel::LabelOffsets([start, label.encode_utf16().count() as u32]);
            ParameterInformation { label, documentation: None }
        };
        let parameters = Some(call.inputs.iter().map(parameter).collect());
        let documentation =
            self.document.help(&call.name).map(|help| Documentation::String(help.explanation));
        let active_parameter = Some(call.due as u32);
        let signature = SignatureInformation { label, documentation, parameters, active_parameter };
        Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter })
    }

    fn locations(&self, ranges: Vec<std::ops::Range<usize>>) -> Vec<Location> {
        ranges.into_iter().map(|range| Location::new(self.uri.clone(), self.range(range))).collect()
    }

    pub fn definitions(&self, at: usize) -> Vec<Location> {
        self.locations(self.document.definitions(at))
    }

    pub fn references(&self, at: usize) -> Vec<Location> {
        self.locations(self.document.uses(at))
    }

    pub fn renamable(&self, at: usize) -> Result<Range, String> {
        self.document.renamable(at).map(|range| self.range(range))
    }

    pub fn rename(&self, at: usize, new: &str) -> Result<WorkspaceEdit, String> {
        let (uses, new) = self.document.rename(at, new)?;
        let edits = uses.into_iter().map(|range| TextEdit::new(self.range(range), new.clone())).collect();
        Ok(WorkspaceEdit::new([(self.uri.clone(), edits)].into()))
    }

    pub fn outline(&self) -> Vec<DocumentSymbol> {
        #[expect(deprecated, reason = "the protocol's old field has no default")]
        let symbol = |topic: Topic| DocumentSymbol {
            name: topic.name,
            detail: Some(topic.detail),
            kind: match topic.role {
                Role::Procedure => SymbolKind::FUNCTION,
                Role::Variable => SymbolKind::VARIABLE,
                Role::Constant => SymbolKind::CONSTANT,
                _ => SymbolKind::PROPERTY,
            },
            tags: None,
            deprecated: None,
            range: self.range(topic.range),
            selection_range: self.range(topic.name_range),
            children: None,
        };
        self.document.outline().into_iter().map(symbol).collect()
    }

    pub fn colors(&self) -> SemanticTokens {
        let units = |text: &str| text.encode_utf16().count() as u32;
        let mut last = 0;
        // Counting from each line's start would take a long line's length squared.
        let token = |(range, role): (std::ops::Range<usize>, Role)| {
            let token_type = TOKEN_TYPES.iter().position(|each| each.0 == role)? as u32;
            let between = &self.document.text()[std::mem::replace(&mut last, range.start)..range.start];
            Some(SemanticToken {
                delta_line: between.matches('\n').count() as u32,
                delta_start: units(between.rsplit('\n').next()?),
                length: units(&self.document.text()[range]),
                token_type,
                token_modifiers_bitset: 0,
            })
        };
        SemanticTokens { result_id: None, data: self.document.colors().filter_map(token).collect() }
    }

    pub fn indentation(&self, at: usize) -> Vec<TextEdit> {
        let (margin, wanted) = self.document.indentation(at);
        let is_wrong = self.document.text()[margin.clone()] != wanted;
        is_wrong.then(|| TextEdit::new(self.range(margin), wanted)).into_iter().collect()
    }
}
