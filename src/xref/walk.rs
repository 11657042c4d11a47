//! Goes through each clause, and gives every term a role: a head, a goal, an indicator or data.
//!
//! Few learners declare their meta-predicates. So when a rule calls one of its own arguments, the
//! walk learns that, and goes through the program again.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::names::{Meaning, Names};
use super::written::{Part, Written};
use super::{Mention, Usage};
use crate::check::meta_calls::{Called, how_called};
use crate::compile::is_control;
use crate::engine::Machine;
use crate::host::file_names::{name_of, path_of};
use crate::load::consults::is_loader;
use crate::load::passages::Passage;
use crate::load::{files, is_protected};
use crate::source::{Place, Span};
use crate::term::{Atom, Cell, Compound, Functor};

/// Each pass follows a goal through one more of the program's own predicates.
const MOST_PASSES: usize = 6;

#[derive(Clone, Copy)]
enum Role {
    /// A whole clause, whose head has this usage.
    Clause(Usage),
    /// A head, to which a grammar rule adds arguments.
    Head(Usage, usize),
    Called(Called),
    /// `name/arity` or a pattern such as `path(_, min)`, or several.
    Indicators(Usage),
    /// The options of a unit test.
    Options,
    Operators,
    Files,
    Data,
}

const GOAL: Role = Role::Called(Called::Goal(0));

#[derive(Default)]
pub struct Found {
    pub mentions: Vec<Mention>,
    pub links: Vec<(Place, PathBuf)>,
    pub names: Names,
}

pub struct Walk<'a> {
    pub machine: &'a mut Machine,
    pub found: Found,
    /// The clause that is being walked.
    pub passage: &'a Passage,
    pub written: &'a Written<'a>,
    clause: usize,
    pending: Vec<(Part, Atom, Role)>,
    /// The role of each variable that is not just data, and of each argument that is one of those.
    variables: FxHashMap<Cell, Role>,
    arguments: FxHashMap<(usize, usize), Role>,
    /// The predicate and the arguments of the clause's head.
    head: Option<(usize, Vec<Part>)>,
    has_learnt: bool,
}

pub fn all(machine: &mut Machine, clauses: &[Passage]) -> Found {
    let texts = Vec::from_iter(clauses.iter().map(|it| Written::read(&mut machine.heap, it)));
    let (Some(passage), Some(written)) = (clauses.first(), texts.first()) else {
        return Found::default();
    };
    let (found, pending, variables, arguments) = Default::default();
    let mut walk = Walk {
        machine,
        found,
        passage,
        written,
        clause: 0,
        pending,
        variables,
        arguments,
        head: None,
        has_learnt: true,
    };
    for _ in 0..MOST_PASSES {
        if !std::mem::take(&mut walk.has_learnt) {
            break;
        }
        walk.found.mentions.clear();
        walk.found.links.clear();
        for (clause, (passage, written)) in clauses.iter().zip(&texts).enumerate() {
            (walk.clause, walk.passage, walk.written) = (clause, passage, written);
            let first = walk.found.mentions.len();
            match written.whole {
                Some(whole) => walk.readable(whole),
                None => walk.unreadable(),
            }
            walk.found.mentions[first..].sort_by_key(|mention| mention.place.span.start);
        }
    }
    settle_unclear(&mut walk.found.mentions);
    walk.found
}

/// A name with no arity is taken for the first predicate of that name that has clauses.
fn settle_unclear(mentions: &mut [Mention]) {
    let heads = mentions.iter().rev().filter(|mention| mention.usage <= Usage::Declaration);
    let defined: FxHashMap<Atom, usize> = heads.map(|it| (it.name, it.predicate)).collect();
    for mention in mentions.iter_mut().filter(|mention| mention.usage == Usage::Unclear) {
        mention.predicate = defined.get(&mention.name).copied().unwrap_or(mention.predicate);
    }
}

impl Walk<'_> {
    fn readable(&mut self, whole: Part) {
        self.pending.push((whole, self.passage.module, Role::Clause(Usage::Head)));
        while let Some((part, module, role)) = self.pending.pop() {
            self.step(part, module, role);
        }
        let Some((predicate, arguments)) = self.head.take() else { return };
        for (position, argument) in arguments.iter().enumerate() {
            if let Some(&role) = self.variables.get(&argument.term) {
                self.has_learnt |= self.arguments.insert((predicate, position), role).is_none();
            }
        }
    }

    /// Notes a name, and gives what it means.
    pub fn mention(
        &mut self,
        token: Option<(Span, bool)>,
        module: Atom,
        functor: Functor,
        usage: Usage,
    ) -> Meaning {
        let names = &mut self.found.names;
        if usage <= Usage::Declaration {
            self.has_learnt |= names.define(self.machine, module, functor);
        }
        let meaning = match usage {
            Usage::Data | Usage::Operator => {
                let predicate = names.of_data(self.machine, module, functor);
                Meaning { predicate, definition: None, is_provided: false }
            }
            _ => names.of_goal(self.machine, module, functor),
        };
        self.found.mentions.extend(token.map(|(span, is_operator)| Mention {
            place: self.passage.place.with(span),
            usage,
            predicate: meaning.predicate,
            name: functor.name,
            module,
            clause: self.clause,
            is_operator,
        }));
        meaning
    }

    fn inside(&self, part: Part) -> Vec<Part> {
        self.written.inside(&self.machine.heap, part)
    }

    fn push(&mut self, parts: &[Part], module: Atom, role: Role) {
        self.pending.extend(parts.iter().map(|&part| (part, module, role)));
    }

    /// The two arguments of a part, if it has this name.
    fn both(&self, part: Part, name: Atom) -> Option<[Part; 2]> {
        self.machine.heap.matches::<2>(part.term, name)?;
        self.inside(part).try_into().ok()
    }

    fn unqualified(&self, mut part: Part, mut module: Atom) -> (Part, Atom) {
        while let Some([prefix, rest]) = self.both(part, Atom::COLON) {
            (part, module) = (rest, prefix.term.as_atom().unwrap_or(module));
        }
        (part, module)
    }

    fn step(&mut self, part: Part, module: Atom, role: Role) {
        let is_data = matches!(role, Role::Data);
        let (part, module) = if is_data { (part, module) } else { self.unqualified(part, module) };
        if part.term.is_var() && !is_data {
            let is_new = self.variables.insert(part.term, role).is_none();
            // An earlier `Goal = ...` has been taken for data.
            self.has_learnt |= is_new && self.written.words.iter().any(|word| word.text == "=");
        }
        let inside = self.inside(part);
        if matches!(role, Role::Files) && self.machine.heap.as_pair(part.term).is_none() {
            let file = self.file(part);
            self.found.links.extend(file.map(|file| (self.passage.place.with(part.span), file)));
            return;
        }
        let Some(term) = self.machine.heap.as_callable(part.term) else { return };
        if term.functor() == Functor::new(Atom::PAIR, 2) {
            let each = match role {
                Role::Called(Called::Goal(0)) => Role::Files,
                Role::Called(_) | Role::Head(..) => Role::Data,
                role => role,
            };
            return self.push(&inside, module, each);
        } else if inside.len() != term.arity {
            return;
        }
        let token = self.written.name(part, &inside);
        let name = self.machine.heap.atoms.shared_text(term.name);
        match (role, &*name, &inside[..]) {
            (Role::Clause(_), ":-" | "?-", [_]) => self.push(&inside, module, GOAL),
            (Role::Clause(usage), neck @ (":-" | "-->" | "=>"), &[left, body]) => {
                let (added, called) =
                    if neck == "-->" { (2, Role::Called(Called::Grammar)) } else { (0, GOAL) };
                let split = self.both(left, Atom::COMMA).filter(|_| neck != ":-");
                let guard = split.map(|[_, guard]| (guard, module, called));
                self.pending.extend(guard.into_iter().chain([(body, module, called)]));
                self.push(
                    &[split.map_or(left, |[head, _]| head)],
                    module,
                    Role::Head(usage, added),
                );
            }
            (Role::Clause(usage), ..) => {
                // The goals after a full stop that should be a comma are no clause.
                let is_stray = is_control(term.functor())
                    || (usage == Usage::Head
                        && is_protected(&self.machine.heap.atoms, term.functor())
                        && self.passage.place.start().1 > 1);
                self.push(&[part], module, if is_stray { GOAL } else { Role::Head(usage, 0) });
            }
            (Role::Head(usage, added), ..) => {
                let functor = Functor::new(term.name, term.arity + added);
                let predicate = self.mention(token, module, functor, usage).predicate;
                let is_test =
                    &*name == "test" && self.machine.database.module(module).parent.is_some();
                for (position, &argument) in inside.iter().enumerate() {
                    let role = if is_test && position == 1 { Role::Options } else { Role::Data };
                    self.push(&[argument], module, role);
                }
                if added > 0 {
                    self.found.names.mark_grammar_rule(predicate);
                }
                if usage == Usage::Head {
                    self.head = Some((predicate, inside));
                }
            }
            (Role::Called(Called::Grammar), "{}", _) => self.push(&inside, module, GOAL),
            (Role::Called(Called::Grammar), "!" | "[]", []) => {}
            (Role::Called(Called::Grammar | Called::Goal(0)), ..) if is_control(term.functor()) => {
                self.push(&inside, module, role)
            }
            (Role::Called(how), ..) => {
                let functor = Functor::new(term.name, term.arity + how.added());
                let meaning = self.mention(token, module, functor, Usage::Reference);
                self.arguments_of(term, &inside, module, how.added(), meaning);
            }
            (Role::Indicators(usage), ..) => self.indicator(part, term, &inside, module, usage),
            (Role::Options, "setup" | "cleanup" | "forall" | "condition" | "true", [_]) => {
                self.push(&inside, module, GOAL)
            }
            (Role::Operators, _, []) => {
                self.mention(token, module, term.functor(), Usage::Operator);
            }
            (_, "/" | "//", [name, arity]) if self.named(*name, *arity).is_some() => {
                self.indicator(part, term, &inside, module, Usage::Data)
            }
            _ => {
                self.mention(token, module, term.functor(), Usage::Data);
                self.push(&inside, module, Role::Data);
            }
        }
    }

    /// Gives a role to each argument of a goal.
    fn arguments_of(
        &mut self,
        goal: Compound,
        inside: &[Part],
        module: Atom,
        added: usize,
        meaning: Meaning,
    ) {
        let heap = &self.machine.heap;
        let name = heap.atoms.shared_text(goal.name);
        let arity = goal.arity + added;
        let length = |list: Part| heap.skip_list(list.term).0;
        let first = |role| Some((0, module, role));
        let special = match (&*name, inside) {
            _ if !meaning.is_provided => None,
            ("assert" | "asserta" | "assertz", _) => first(Role::Clause(Usage::Assertion)),
            ("retract" | "retractall" | "clause" | "predicate_property", _) => {
                first(Role::Clause(Usage::Reference))
            }
            ("dynamic" | "thread_local", _) => first(Role::Indicators(Usage::Declaration)),
            ("current_predicate", [_, _]) => Some((1, module, Role::Clause(Usage::Reference))),
            (
                "discontiguous" | "multifile" | "table" | "untable" | "meta_predicate" | "det"
                | "module_transparent" | "export" | "import" | "public" | "abolish" | "listing"
                | "vm_list" | "spy" | "nospy" | "trace" | "current_predicate",
                _,
            ) => first(Role::Indicators(Usage::Reference)),
            ("module", [name, _, ..]) => {
                Some((1, name.term.as_atom().unwrap_or(module), Role::Indicators(Usage::Reference)))
            }
            ("op", _) => Some((2, module, Role::Operators)),
            ("begin_tests", _) => Some((1, module, Role::Options)),
            ("apply", &[_, list]) => first(Role::Called(Called::Goal(length(list)))),
            (">>", &[parameters, _, ..]) => {
                let list = self.both(parameters, Atom::SLASH).map_or(parameters, |[_, list]| list);
                let added = (arity - 2).saturating_sub(length(list));
                Some((1, module, Role::Called(Called::Goal(added))))
            }
            ("=", [variable, _]) => self.variables.get(&variable.term).map(|&it| (1, module, it)),
            _ => None,
        };
        let loads = meaning.is_provided && is_loader(&name, arity);
        for (position, &argument) in inside.iter().enumerate() {
            let (module, role) = match special {
                Some((at, module, role)) if at == position => (module, role),
                _ if loads && position == 0 => (module, Role::Files),
                _ if loads && &*name != "load_files" => {
                    self.imports(argument, inside[0], module);
                    continue;
                }
                _ => {
                    let declared =
                        how_called(self.machine, meaning.definition, goal, added, position);
                    let learnt = self.arguments.get(&(meaning.predicate, position)).copied();
                    (module, declared.map(Role::Called).or(learnt).unwrap_or(Role::Data))
                }
            };
            self.pending.push((argument, module, role));
        }
    }

    /// The file that a part names.
    fn file(&mut self, part: Part) -> Option<PathBuf> {
        let name = files::path_text(&self.machine.heap, part.term).ok()?;
        let (outside, own) = (self.machine.outside(), path_of(self.passage.place.name()));
        Some(outside.real_path(&files::find(outside, &name, Some(&own))?))
    }

    /// The second argument of `use_module/2`, whose names are those of the file's module.
    fn imports(&mut self, list: Part, file: Part, into: Atom) {
        let from = self.file(file).and_then(|path| {
            let key = self.machine.heap.atoms.intern(&name_of(&path));
            self.machine.parts.loader().files.0.get(&key)?.module
        });
        let is_list = self.machine.heap.as_pair(list.term).is_some();
        // `except(List)`
        let list = if is_list { Some(list) } else { self.inside(list).first().copied() };
        let renames = self.machine.heap.atoms.intern("as");
        for item in list.map(|list| self.inside(list)).unwrap_or_default() {
            let renamed = self.both(item, renames);
            let original = renamed.map_or(item, |[original, _]| original);
            self.push(&[original], from.unwrap_or(into), Role::Indicators(Usage::Reference));
            let Some([_, new]) = renamed else { continue };
            let Some(slash) = self.machine.heap.as_compound(original.term) else { continue };
            if let [_, arity] = self.inside(original)[..] {
                self.name_with_arity(new, slash, arity, into, Usage::Reference);
            }
        }
    }

    fn named(&self, name: Part, arity: Part) -> Option<(Atom, usize)> {
        Some((name.term.as_atom()?, u16::try_from(arity.term.as_int()?).ok()?.into()))
    }

    fn name_with_arity(
        &mut self,
        name: Part,
        slash: Compound,
        arity: Part,
        module: Atom,
        usage: Usage,
    ) {
        let (name, module) = self.unqualified(name, module);
        let token = self.written.name(name, &[]);
        if let Some((name, arity)) = self.named(name, arity) {
            let hidden = if slash.name == Atom::SLASH { 0 } else { 2 };
            self.mention(token, module, Functor::new(name, arity + hidden), usage);
        } else {
            self.push(&[name], module, Role::Indicators(usage));
        }
    }

    fn indicator(
        &mut self,
        part: Part,
        term: Compound,
        inside: &[Part],
        module: Atom,
        usage: Usage,
    ) {
        let token = self.written.name(part, inside);
        match (&*self.machine.heap.atoms.shared_text(term.name), inside) {
            (",", _) => self.push(inside, module, Role::Indicators(usage)),
            ("as", &[items, _]) => self.push(&[items], module, Role::Indicators(usage)),
            ("/" | "//", &[name, arity]) => self.name_with_arity(name, term, arity, module, usage),
            ("op", &[_, _, names]) => self.push(&[names], module, Role::Operators),
            (_, []) => {
                // `listing(name)` means each arity. It can be followed if there is only one.
                let database = &self.machine.database;
                let all = database.all().map(|id| &database[id]);
                let own = all.filter(|it| it.module == module && it.functor.name == term.name);
                let own = Vec::from_iter(own.filter(|it| it.is_defined()).map(|it| it.functor));
                match own[..] {
                    [only] => self.mention(token, module, only, Usage::Reference),
                    _ => self.mention(token, module, term.functor(), Usage::Data),
                };
            }
            _ => {
                self.mention(token, module, term.functor(), Usage::Reference);
                // A table's `lattice(name/3)` or `po(name/2)`.
                for &mode in inside.iter().filter(|mode| !mode.term.is_var()) {
                    self.push(&self.inside(mode), module, Role::Indicators(Usage::Reference));
                }
            }
        }
    }
}
