//! Puts in words why a goal has no answer.
//!
//! `library/auto/why.pl` finds the goal to blame and `library/system/why_causes.pl` the likely
//! causes. Both state what they find as terms, each of which has a line here.

use super::edits::{rename, swap_operator};
use super::quoting::{excerpt, plain_text, written};
use super::{Advice, goals, names};
use crate::diagnostic::{Diagnostic, Fix, Severity};
use crate::engine::Machine;
use crate::source::Place;
use crate::syntax::WriteOptions;
use crate::term::{Cell, Error, Result};

/// A fact's name, and its arguments both as they are and as a program would write them.
struct Fact {
    name: String,
    plain: Vec<String>,
    quoted: Vec<String>,
}

impl Fact {
    fn of(machine: &Machine, term: Cell) -> Result<Fact> {
        let fact = machine.heap.expect_callable(term)?;
        let args = || machine.heap.args(fact);
        Ok(Fact {
            name: machine.heap.atoms.text(fact.name).to_owned(),
            plain: args().map(|arg| plain_text(machine, arg)).collect(),
            quoted: args().map(|arg| written(machine, arg, &WriteOptions::writeq())).collect(),
        })
    }
}

/// The explanation for a `verdict` on the goal at `place`. A cause may have a place of its own.
pub fn describe_failure(
    machine: &Machine,
    verdict: Cell,
    place: Option<Place>,
    causes: &[(Cell, Option<Place>)],
) -> Result<Diagnostic> {
    let (message, label, help) =
        headline(&Fact::of(machine, verdict)?).ok_or_else(|| Error::domain("verdict", verdict))?;
    let (mut lines, mut fixes) = (Vec::from_iter(help.map(str::to_owned)), Vec::new());
    for (term, own_place) in causes {
        let cause = Fact::of(machine, *term)?;
        let line = || sentence(&cause).ok_or_else(|| Error::domain("cause", *term));
        lines.push(match (own_place, &*cause.name) {
            (Some(place), "step") => format!("{}  [{}]", line()?, place.file_and_line()),
            (Some(place), "binds_later") => goals::put_first(place),
            (Some(rule), "rule_as_written") => {
                format!("{}: {}", rule.file_and_line(), excerpt(rule))
            }
            (Some(place), _) => format!("{}: {}", place.file_and_line(), line()?),
            (None, _) => line()?,
        });
        fixes.extend(place.iter().flat_map(|goal| fixes_for(&cause, goal)).flatten());
    }
    let help = (!lines.is_empty()).then(|| lines.join("\n"));
    let explanation = Diagnostic::new(Severity::Explanation, "why", message).at(place, label);
    Ok(Advice { help, fixes }.onto(explanation))
}

/// The message, its label, and any help that always goes with it.
fn headline(verdict: &Fact) -> Option<(String, &'static str, Option<&'static str>)> {
    Some(match (&*verdict.name, &verdict.plain[..]) {
        ("nothing_failed", []) => {
            let help = "Type `why.` just after a query, or ask why(Goal) about any goal.";
            ("There is no failure to explain".into(), "", Some(help))
        }
        ("has_effect", [name]) => {
            let effect = match name.starts_with('$') {
                true => "loads or changes something".to_owned(),
                false => format!("uses {}", verdict.quoted[0]),
            };
            let help = "Ask why(Goal) about a part that reads and changes nothing.\n\
                        Under --why, a short query is explained from its one run.";
            (
                format!("The search cannot be run again, because it {effect}"),
                "through this goal",
                Some(help),
            )
        }
        ("holds", [goal]) => (format!("{goal} holds, by these steps"), "", None),
        ("came_twice", [goal]) => (
            format!("The answer {goal} came twice, since it has two proofs"),
            "the proofs part here",
            None,
        ),
        ("succeeds", []) => ("This goal does not fail".into(), "", None),
        ("fails", [goal]) => (format!("{goal} fails"), "fails here", None),
        ("call_fails", [goal]) => (format!("{goal} fails"), "called here", None),
        ("no_clause", [goal]) => (format!("No clause matches {goal}"), "called here", None),
        ("no_rule", [goal]) => (format!("No grammar rule matches {goal}"), "called here", None),
        ("terminal_fails", [terminal, input]) => {
            (format!("The terminal {terminal} does not match {input}"), "fails here", None)
        }
        ("rule_ends_early", []) => {
            ("This rule ends before its list does".into(), "ends here", None)
        }
        ("groups", [name, variable]) => {
            (format!("{name}/3 gives a separate list for each value of `{variable}`"), "", None)
        }
        ("cut_away", [goal]) => {
            (format!("A cut removed the answer of {goal}"), "this clause cuts, then fails", None)
        }
        _ => return None,
    })
}

fn sentence(cause: &Fact) -> Option<String> {
    Some(match (&*cause.name, &cause.plain[..], &cause.quoted[..]) {
        ("compares_unbound", [name], _) => format!(
            "{name} has no value, and `==` only compares. To give it one use `=`, or `is` for arithmetic."
        ),
        ("sum_on_left", ..) => {
            "`is` evaluates only its right side. Swap the sides, or compare both with `=:=`.".into()
        }
        ("member_of_no_list", _, [list]) => {
            format!("The second argument must be the list, and {list} is not one.")
        }
        ("appends_no_list", [list], _) => format!(
            "append/3 joins lists, and {list} is not one. For a list of one element, write [X]."
        ),
        ("empty_bag", [name], _) => match &**name {
            "bagof" | "setof" => format!("So the goal of {name}/3 has no answer, and then that fails. findall/3 would give []."),
            _ => format!("So {name}/3 finds no answer to collect."),
        },
        ("one_list", [name], _) => names::one_list(name),
        ("collects", [list], _) => format!("What it collects is {list}."),
        ("lengths_differ", [one, other], _) => {
            format!("Its lists must be equally long, but one has {one} elements and another {other}.")
        }
        ("constrained", [constraints], _) => format!("The constraints so far are: {constraints}."),
        ("clashes", [goal], _) => format!("it cannot hold together with {goal}."),
        ("leaves_over", [rest], _) => format!("{rest} is left over, and all of the list must be read."),
        ("reads_no_list", _, [input]) => format!("a grammar reads a list, and {input} is not one."),
        ("near_word", _, [given, own]) => {
            format!("the list has {given}, and the rule has {own}. Is one of them misspelt?")
        }
        ("look_alike", [_, kind, _, other_kind], [one, _, other, _]) => {
            let (kind, other_kind) = (with_article(kind), with_article(other_kind));
            format!("{one} is {kind} and {other} is {other_kind}, so they do not match.")
        }
        ("not_evaluated", [sign, ..], [_, sum, value, _]) => format!(
            "`{sign}` does not evaluate: {sum} stays a term. Use `is` or `=:=` for its value, {value}."
        ),
        ("second_value", ..) => {
            "Both sides have a value already, so `=` compares them. A variable cannot be given a second value.".into()
        }
        ("compared_values", _, [left, right]) => {
            format!("The left side is {left}, and the right is {right}.")
        }
        ("other_value", _, [left, right]) => {
            format!("The right side is {right}, but the left is already {left}.")
        }
        ("negates_unbound", [name], _) => format!(
            "{name} is still unbound, so this asks that no value at all fits."
        ),
        ("needs_generator", [name], _) => format!("Put a goal before it that gives {name} a value."),
        ("no_clauses", _, [name]) => format!("{name} has no clauses at the moment."),
        ("none_matches", [count], _) => format!("None of its {count} clauses matches."),
        ("no_empty_list", [position], _) => format!(
            "No clause takes the empty list as argument {position}. Is a base case missing?"
        ),
        ("misspelt", _, [given, position, meant]) => {
            format!("No clause has {given} as argument {position}. Did you mean {meant}?")
        }
        ("holds_if_evaluated", _, [sum, value]) => format!(
            "Arguments are not evaluated, and neither is `=`, so {sum} is not {value}. Work it out with `is` first."
        ),
        ("comma_for_bar", ..) => {
            "[H, T] is a list of exactly two elements. For a first element and the rest, write [H|T].".into()
        }
        ("sum_in_head", ..) => {
            "Arithmetic in a head is not evaluated. Put a variable there, and work it out with `is` in the body.".into()
        }
        ("argument_differs", [position, own, given], _) => {
            format!("argument {position} is {own} here, not {given}.")
        }
        ("arguments_clash", [head], _) => format!("the arguments of {head} cannot all match at once."),
        ("step", [depth, goal, _], _) => "· ".repeat(depth.parse().unwrap_or(0)) + goal,
        ("more_steps", [count], _) => format!("There are {count} more. proof(Goal) draws them all."),
        ("proves", [goal], _) => format!("this clause proves {goal}."),
        ("also_proves", [goal], _) => format!(
            "this clause also proves {goal}. If one proof is enough, let the clauses exclude each other, or call the goal through once/1."
        ),
        ("goes_through", [goal], _) => format!("one proof goes through {goal}."),
        ("also_goes_through", [goal], _) => format!("the other goes through {goal}, and ends in the same answer."),
        ("holds_twice", [goal], _) => format!("{goal} succeeds twice. If once is enough, call it through once/1."),
        ("misspelt_functor", _, [given, position, meant]) => format!(
            "this clause has {meant} as argument {position}, and the call has {given}. Is one of them misspelt?"
        ),
        ("codes_for_word", [plain], [word]) => format!(
            "in a grammar rule, \"{plain}\" stands for its character codes, and the list has atoms. If the word is meant, write [{word}]."
        ),
        ("goal_as_argument", [goal], _) => format!(
            "{goal} stands in an argument, where it is only a term and is not run. Put a variable there, and test it in a goal of its own."
        ),
        ("would_answer", ..) => "this clause would have given an answer.".into(),
        ("trying", [goal], _) => format!("while trying {goal}"),
        _ => return None,
    })
}

fn with_article(kind: &str) -> String {
    format!("{} {kind}", if kind.starts_with(['a', 'i']) { "an" } else { "a" })
}

fn fixes_for(cause: &Fact, goal: &Place) -> [Option<Fix>; 2] {
    let swap = |old, new| swap_operator(goal, old, new);
    match (&*cause.name, &cause.plain[..]) {
        ("compares_unbound", _) => [swap("==", "="), swap("==", "is")],
        ("sum_on_left", _) => [swap("is", "=:="), None],
        ("not_evaluated", [sign, _, _, side]) => {
            [swap(sign, "is").filter(|_| side == "right"), swap(sign, "=:=")]
        }
        ("misspelt", [given, ..]) => {
            [rename(std::slice::from_ref(goal), given, &cause.quoted[2]), None]
        }
        _ => [None, None],
    }
}
