//! The second stage of reading: deciding what part each token plays.
//!
//! The same `-` is infix in `a - b`, prefix in `- b`, an atom in `f(-)` and a sign in `-1`.
//! Whether an operand has just ended, and a glance at what follows, tell these apart.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::error::{Problem, SyntaxError};
use super::lexer::{Kind, Token};
use super::operators::{Fixity, Operator};
use super::{Syntax, numbers, quoting};
use crate::source::Span;
use crate::term::{Atom, Cell, Heap};

/// A token as the grammar sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// An atom, a number, a variable or a quoted text.
    Operand(Cell),
    /// A name and the bracket that opens its arguments.
    Functor(Atom),
    Prefix(Operator),
    Infix(Operator),
    Postfix(Operator),
    Comma(Operator),
    Bar(Operator),
    Open(char),
    Close(char),
    End,
}

impl Role {
    pub fn ends_operand(self) -> bool {
        matches!(self, Role::Operand(_) | Role::Close(_) | Role::Postfix(_))
    }
}

pub struct NamedVariable {
    pub name: String,
    pub variable: Cell,
    pub occurrences: usize,
    /// The first appearance.
    pub span: Span,
}

type Roles = Vec<(Role, Span)>;

/// The roles of a clause's tokens, and its named variables. The last token must be an end.
pub fn assign(
    heap: &mut Heap,
    syntax: &Syntax,
    text: &str,
    tokens: &[Token],
) -> Result<(Roles, Vec<NamedVariable>), SyntaxError> {
    let mut pass = Pass { heap, syntax, text, tokens, next: 0, variables: IndexMap::default() };
    let mut roles = Vec::with_capacity(tokens.len());
    let mut after_operand = false;
    while let Some(first) = tokens.get(pass.next) {
        let role = pass.next_role(after_operand)?;
        after_operand = role.ends_operand();
        roles.push((role, first.span.to(tokens[pass.next - 1].span)));
    }
    Ok((roles, pass.variables.into_values().collect()))
}

struct Pass<'a> {
    heap: &'a mut Heap,
    syntax: &'a Syntax,
    text: &'a str,
    tokens: &'a [Token],
    next: usize,
    variables: IndexMap<&'a str, NamedVariable, FxBuildHasher>,
}

impl<'a> Pass<'a> {
    fn text(&self, position: usize) -> &'a str {
        &self.text[self.tokens[position].span.range()]
    }

    fn first_char(&self, position: usize) -> char {
        self.text(position).chars().next().unwrap_or_default()
    }

    /// Whether the token at `position` follows the one before it with nothing in between.
    fn touches(&self, position: usize) -> bool {
        self.tokens[position - 1].span.end == self.tokens[position].span.start
    }

    fn is_touching(&self, position: usize, bracket: &str) -> bool {
        self.touches(position) && self.text(position) == bracket
    }

    fn next_role(&mut self, after_operand: bool) -> Result<Role, SyntaxError> {
        let (at, Token { kind, span }) = (self.next, self.tokens[self.next]);
        let text = self.text(at);
        self.next += 1;
        Ok(match kind {
            Kind::Name if text == "." && after_operand => return Err(Problem::Dot.at(span)),
            Kind::Name if text == "-" && !after_operand && self.is_before_digit() => {
                self.next += 1;
                self.number(at + 1, true)?
            }
            Kind::Name => {
                let name = self.heap.atoms.intern(text);
                self.name(name, true, after_operand)
            }
            Kind::Quoted => {
                let meaning = quoting::unquote(self.text, span)?;
                self.quoted(self.first_char(at), &meaning, after_operand)
            }
            Kind::Variable => Role::Operand(self.variable(text, span)),
            Kind::Number => self.number(at, false)?,
            Kind::Open if text == "{" && after_operand && self.is_dict(at) => {
                return Err(Problem::Dict.at(self.tokens[at - 1].span.to(span)));
            }
            Kind::Open => match (text, self.text(self.next)) {
                ("[", "]") | ("{", "}") => {
                    self.next += 1;
                    let name = if text == "[" { Atom::NIL } else { Atom::CURLY };
                    self.name(name, false, after_operand)
                }
                _ => Role::Open(self.first_char(at)),
            },
            Kind::Close => Role::Close(self.first_char(at)),
            Kind::Comma => Role::Comma(Operator::COMMA),
            Kind::Bar => {
                let declared = self.syntax.operators.get(Atom::BAR, Fixity::Infix);
                Role::Bar(declared.unwrap_or(Operator::BAR))
            }
            Kind::End => Role::End,
            _ => return Err(Problem::IllegalCharacter.at(span)),
        })
    }

    fn is_before_digit(&self) -> bool {
        self.tokens[self.next].kind == Kind::Number && self.touches(self.next)
    }

    fn is_dict(&self, brace: usize) -> bool {
        self.touches(brace) && matches!(self.tokens[brace - 1].kind, Kind::Name | Kind::Variable)
    }

    fn number(&mut self, position: usize, negative: bool) -> Result<Role, SyntaxError> {
        let number = numbers::scan(self.text(position)).1;
        let number = number.map_err(|problem| problem.at(self.tokens[position].span))?;
        let number = if negative { numbers::negated(number) } else { number };
        Ok(Role::Operand(self.heap.number(&number)))
    }

    fn variable(&mut self, name: &'a str, span: Span) -> Cell {
        if name == "_" {
            return self.heap.new_var();
        }
        let named = self.variables.entry(name).or_insert_with(|| NamedVariable {
            name: name.to_owned(),
            variable: self.heap.new_var(),
            occurrences: 0,
            span,
        });
        named.occurrences += 1;
        named.variable
    }

    fn quoted(&mut self, quote: char, meaning: &str, after_operand: bool) -> Role {
        match quote {
            '"' => Role::Operand(self.syntax.double_quotes.build(self.heap, meaning)),
            '`' => Role::Operand(self.syntax.back_quotes.build(self.heap, meaning)),
            _ => {
                // Quotes that are not needed say that the name is meant as a plain atom.
                let name = self.heap.atoms.intern(meaning);
                self.name(name, quoting::needs_quotes(meaning), after_operand)
            }
        }
    }

    fn name(&mut self, name: Atom, may_be_operator: bool, after_operand: bool) -> Role {
        let operators = &self.syntax.operators;
        let defined = |fixity| operators.get(name, fixity).filter(|_| may_be_operator);
        if after_operand {
            match (defined(Fixity::Infix), defined(Fixity::Postfix)) {
                (Some(infix), None) => return Role::Infix(infix),
                (Some(infix), _) if self.operand_follows() => return Role::Infix(infix),
                (_, Some(postfix)) => return Role::Postfix(postfix),
                (None, None) => {}
            }
        }
        if self.is_touching(self.next, "(") {
            self.next += 1;
            return Role::Functor(name);
        }
        match defined(Fixity::Prefix) {
            Some(prefix) if self.operand_follows() => Role::Prefix(prefix),
            _ => Role::Operand(name.into()),
        }
    }

    /// Whether the next token starts an operand, as in `- a`, and not as in `- = a` or `f(-)`.
    fn operand_follows(&mut self) -> bool {
        let starts_term =
            |token: Token| !matches!(token.kind, Kind::Close | Kind::Comma | Kind::Bar | Kind::End);
        let next = self.tokens[self.next];
        if next.kind != Kind::Name {
            return starts_term(next);
        }
        if self.is_touching(self.next + 1, "(") || !starts_term(self.tokens[self.next + 1]) {
            return true;
        }
        let name = self.heap.atoms.intern(self.text(self.next));
        let is_defined = |fixity| self.syntax.operators.get(name, fixity).is_some();
        let is_sign = name == Atom::MINUS
            && self.tokens[self.next + 1].kind == Kind::Number
            && self.touches(self.next + 1);
        is_sign || is_defined(Fixity::Prefix) || !is_defined(Fixity::Infix)
    }
}
