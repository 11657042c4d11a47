//! Labeling: a depth-first search that stops at each solution and can be resumed.
//!
//! A search belongs to the checkpoint under which it began. Restoring that one drops it, so a
//! search that is abandoned needs no cleaning up.

use rustc_hash::FxHashMap;

use super::{Domain, Int, SMALL, Solver, Step, Stop, Store, Var};

/// Which variable to branch on. Of equals, the leftmost wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    #[default]
    Leftmost,
    SmallestDomain,
    /// The smallest domain, and of those the one in most constraints.
    MostConstrained,
    LeastMinimum,
    GreatestMaximum,
    Random(u64),
}

/// Which value to try first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Up,
    Down,
    Random(u64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Branching {
    /// One value or not that value, after which a variable is selected again.
    #[default]
    Step,
    /// Each value of the variable in turn.
    Enumerate,
    /// One half of the domain or the other.
    Bisect,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Strategy {
    pub selection: Selection,
    pub order: Order,
    pub branching: Branching,
    /// Whether to leave alone a variable that is in no constraint.
    pub skips_free: bool,
    /// Whether to stop after each branch, so that the solver's user can react to it.
    pub pauses: bool,
}

/// Where a search has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Solved,
    Paused,
}

/// A decision whose other branch has not been tried.
struct Choice {
    /// The checkpoint to go back to.
    depth: usize,
    /// How many of the first variables were fixed at that time.
    settled: usize,
    var: Var,
    alternative: Branch,
}

enum Branch {
    /// The usual case: the values after the least, up to the greatest, both of them small.
    Above(i64, i64),
    Except(Int),
    Between(Int, Int),
    /// Each of these values in turn.
    Each(Domain),
}

#[derive(Default)]
pub(super) struct Search {
    vars: Vec<Var>,
    strategy: Strategy,
    choices: Vec<Choice>,
    /// How many constraints each variable has ever been in, if the selection asks.
    degrees: FxHashMap<Var, usize>,
    settled: usize,
    has_begun: bool,
    /// If it is suspended, whether it had taken a branch since it was last resumed.
    suspended: Option<bool>,
    random: Option<fastrand::Rng>,
}

impl Search {
    /// The checkpoint that its latest untried branch starts from.
    pub(super) fn newest_checkpoint(&self) -> Option<usize> {
        self.choices.last().map(|choice| choice.depth)
    }
}

impl Solver {
    /// Prepares a search over variables with finite domains, and gives its number.
    pub fn begin_search(&mut self, vars: Vec<Var>, strategy: Strategy) -> usize {
        let random = match (strategy.selection, strategy.order) {
            (Selection::Random(seed), _) | (_, Order::Random(seed)) => Some(seed),
            _ => None,
        };
        let random = random.map(fastrand::Rng::with_seed);
        let ranked = vars.iter().filter(|_| strategy.selection == Selection::MostConstrained);
        let degrees = ranked.map(|&var| (var, self.degree(var))).collect();
        let search = Search { vars, strategy, degrees, random, ..Search::default() };
        self.searches.push(Some(Box::new(search)));
        self.searches.len() - 1
    }

    /// How many branches a search has left to try.
    pub fn choice_count(&self, search: usize) -> usize {
        self.choices(search).len()
    }

    /// The checkpoint that one of those starts from. The oldest is number 0.
    pub fn choice_checkpoint(&self, search: usize, choice: usize) -> usize {
        self.choices(search)[choice].depth
    }

    fn choices(&self, search: usize) -> &[Choice] {
        self.searches[search].as_ref().map_or(&[], |search| &search.choices)
    }

    /// Goes on to the next solution, without trying the oldest `spared` of its branches. With a
    /// `ceiling`, that variable must not exceed that value.
    pub fn resume_search(
        &mut self,
        number: usize,
        spared: usize,
        ceiling: Option<(Var, Int)>,
    ) -> Step<Progress> {
        let mut search = self.searches[number].take().expect("a search does not resume itself");
        let progress = search.run(self, spared, ceiling.as_ref());
        if search.suspended.is_none() {
            self.store.equal.clear();
            if search.strategy.pauses || search.choices.is_empty() {
                // It will never select a variable again.
                search.vars = Vec::new();
            }
        }
        self.searches[number] = Some(search);
        progress
    }
}

impl Search {
    fn run(
        &mut self,
        solver: &mut Solver,
        spared: usize,
        ceiling: Option<&(Var, Int)>,
    ) -> Step<Progress> {
        let mut has_branched = std::mem::replace(&mut self.has_begun, true);
        let mut step = if has_branched { Err(Stop::Failed) } else { Ok(()) };
        if let Some(had_branched) = self.suspended.take() {
            (has_branched, step) = (had_branched, Ok(()));
        }
        loop {
            if let (Ok(()), Some((cost, ceiling))) = (step, ceiling) {
                step = solver.store.keep_at_most(*cost, ceiling);
            }
            step = match step.and_then(|()| solver.run_propagators()) {
                Ok(()) if has_branched && self.strategy.pauses => return Ok(Progress::Paused),
                Ok(()) => {
                    let Some(var) = self.select(solver) else { return Ok(Progress::Solved) };
                    self.branch(solver, var)
                }
                Err(Stop::Failed) => {
                    let is_own = self.choices.len() > spared;
                    let choice = self.choices.pop_if(|_| is_own).ok_or(Stop::Failed)?;
                    solver.restore(choice.depth);
                    self.settled = choice.settled;
                    self.take(solver, choice.var, choice.alternative)
                }
                Err(stop) => {
                    self.suspended = (stop == Stop::Suspended).then_some(has_branched);
                    return Err(stop);
                }
            };
            has_branched = true;
        }
    }

    fn select(&mut self, solver: &Solver) -> Option<Var> {
        let store = &solver.store;
        while store.is_fixed(*self.vars.get(self.settled)?) {
            self.settled += 1;
        }
        let skips_free = self.strategy.skips_free;
        if self.strategy.selection == Selection::Leftmost && !skips_free {
            return Some(self.vars[self.settled]);
        }
        let mut open = self.vars[self.settled..].iter().copied().filter(|&var| {
            !store.is_fixed(var) && (!skips_free || !solver.constraints_on(var).is_empty())
        });
        match self.strategy.selection {
            Selection::Leftmost => open.next(),
            Selection::SmallestDomain => {
                let pair = store.first_with_two_values(&self.vars[self.settled..]);
                pair.filter(|_| !skips_free).or_else(|| smallest_domain(store, open))
            }
            Selection::MostConstrained => {
                let least = store.size(smallest_domain(store, open.clone())?);
                let smallest = open.filter(|&var| store.size(var) == least);
                smallest.min_by_key(|var| std::cmp::Reverse(self.degrees.get(var)))
            }
            Selection::LeastMinimum => open.min_by_key(|&var| store.min(var)),
            Selection::GreatestMaximum => open.min_by_key(|&var| -&store.max(var)),
            Selection::Random(_) => self.random.as_mut()?.choice(Vec::from_iter(open)),
        }
    }

    /// Takes the first branch on a variable that is not fixed.
    fn branch(&mut self, solver: &mut Solver, var: Var) -> Step {
        if (self.strategy.branching, self.strategy.order) == (Branching::Step, Order::Up)
            && let (least, max @ ..=SMALL) = solver.store.range(var)
            && least >= -SMALL
        {
            self.leave_choice(solver, var, Branch::Above(least, max));
            return solver.store.cut_ends(var, least, least);
        }
        let (min, max) = solver.store.bounds(var);
        let (low, high, alternative) = match (self.strategy.branching, self.strategy.order) {
            (Branching::Enumerate, _) => {
                return self.take(solver, var, Branch::Each(solver.store.domain(var)));
            }
            (Branching::Step, order) => {
                let value = match order {
                    Order::Up => min,
                    Order::Down => max,
                    Order::Random(_) => self.first_value(&solver.store.domain(var))?,
                };
                (value.clone(), value.clone(), Branch::Except(value))
            }
            (Branching::Bisect, order) => {
                let middle = (&min + &max).quotient(&Int::Small(2)).min(max.previous());
                match order {
                    Order::Down => (middle.next(), max, Branch::Between(min, middle)),
                    _ => (min, middle.clone(), Branch::Between(middle.next(), max)),
                }
            }
        };
        self.leave_choice(solver, var, alternative);
        solver.store.keep_between(var, &low, &high)
    }

    #[inline(always)]
    fn leave_choice(&mut self, solver: &mut Solver, var: Var, alternative: Branch) {
        let depth = solver.checkpoint();
        self.choices.push(Choice { depth, settled: self.settled, var, alternative });
    }

    fn take(&mut self, solver: &mut Solver, var: Var, branch: Branch) -> Step {
        match branch {
            Branch::Above(least, max) => solver.store.cut_ends(var, least + 1, max),
            Branch::Except(value) => solver.store.remove_int(var, &value),
            Branch::Between(low, high) => solver.store.keep_between(var, &low, &high),
            Branch::Each(values) => {
                let value = self.first_value(&values)?;
                let taken = Domain::interval(value.clone(), value.clone());
                let others = values.intersection(&taken.complement());
                if !others.is_empty() {
                    self.leave_choice(solver, var, Branch::Each(others));
                }
                solver.store.assign(var, &value)
            }
        }
    }

    fn first_value(&mut self, values: &Domain) -> Step<Int> {
        let (min, max) = values.bounds().ok_or(Stop::Failed)?;
        match (self.strategy.order, &mut self.random) {
            (Order::Random(_), Some(random)) => {
                let position = random.i64(0..values.size().small().unwrap_or(i64::MAX));
                values.nth(Int::Small(position)).ok_or(Stop::Failed)
            }
            (Order::Down, _) => Ok(max.clone()),
            _ => Ok(min.clone()),
        }
    }
}

fn smallest_domain(store: &Store, open: impl Iterator<Item = Var>) -> Option<Var> {
    let (mut best, mut least) = (None, Int::Sup);
    for var in open {
        let size = store.size(var);
        if size == Int::Small(2) {
            return Some(var);
        }
        if size < least {
            (best, least) = (Some(var), size);
        }
    }
    best
}
