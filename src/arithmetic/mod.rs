//! The one evaluator of arithmetic expressions, for `is/2`, the comparisons and compiled code.
//!
//! Integers have no bound, and a result stays exact until a float takes part. Each function is
//! a row in `functions`. The parts of an expression wait on a stack, so it may be of any depth.

mod elementary;
mod floats;
mod fractions;
mod functions;
mod integers;
mod mixed;
mod powers;
#[cfg(test)]
mod tests;
mod words;

pub use floats::Rounding;
pub use functions::{Function, function_named, function_names};
pub use integers::divide_with_remainder;
pub use words::Operator;

use crate::host::Alarm;
use crate::term::{Atom, Atoms, Cell, Error, ErrorKind, Functor, Heap, Number, Result, Term};
use functions::Body;

/// The state that arithmetic depends on. The public fields mirror Prolog flags.
pub struct Evaluator {
    /// `1/2` is `1r2`, and not `0.5`.
    pub prefer_rationals: bool,
    /// A float that is too large is infinite, and not an error.
    pub overflow_is_infinite: bool,
    /// A float divided by zero is infinite, and not an error.
    pub zero_division_is_infinite: bool,
    /// An undefined float is NaN, and not an error.
    pub undefined_is_nan: bool,
    /// A float too small to have all its digits is an error.
    underflow_is_error: bool,
    rounding: Rounding,
    /// Whether those two leave the processor's results as they are, for the short paths to test.
    has_plain_floats: bool,
    /// No result may take more memory than this.
    pub max_bytes: usize,
    pub random: fastrand::Rng,
    /// How many values have come from the random generator or the clock.
    pub chances_taken: u64,
    /// Whether a random number is refused, as it is in a dry run.
    pub refuses_chance: bool,
    /// Stops a long evaluation.
    pub alarm: Alarm,
    /// Kept between calls so that small expressions allocate nothing.
    steps: Vec<Step>,
    values: Vec<Number>,
    /// The functions that were looked up lately, each at a place that its name gives.
    recent: [Option<Function>; 64],
}

impl Default for Evaluator {
    fn default() -> Evaluator {
        Evaluator {
            prefer_rationals: false,
            overflow_is_infinite: false,
            zero_division_is_infinite: false,
            undefined_is_nan: false,
            underflow_is_error: false,
            rounding: Rounding::Nearest,
            has_plain_floats: true,
            max_bytes: 1 << 30,
            random: fastrand::Rng::with_seed(0),
            chances_taken: 0,
            refuses_chance: false,
            alarm: Alarm::default(),
            steps: Vec::new(),
            values: Vec::new(),
            recent: [None; 64],
        }
    }
}

enum Step {
    Evaluate(Cell),
    /// The arguments are on top of the values, the first one uppermost.
    Apply(Function),
    /// Raised only after the arguments, whose errors come first.
    Unknown(Functor),
    Restore(Rounding),
}

/// With more steps waiting than this, the expression is checked for cycles.
const SUSPICIOUSLY_DEEP: usize = 4096;

/// Multiplying or dividing numbers of this many bits takes long enough to want to stop it.
const SLOW_BITS: usize = 1 << 20;

impl Evaluator {
    #[inline]
    pub fn evaluate(&mut self, heap: &Heap, expression: Cell) -> Result<Number> {
        if let Some(number) = heap.as_number(expression) {
            return Ok(number);
        }
        let rounding = self.rounding;
        let value = self.run(heap, expression);
        self.rounding = rounding;
        self.steps.clear();
        self.values.clear();
        value
    }

    fn run(&mut self, heap: &Heap, expression: Cell) -> Result<Number> {
        let mut is_finite = false;
        self.expand(heap, expression)?;
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Evaluate(term) => self.expand(heap, term)?,
                Step::Apply(function) => {
                    let value = self.apply(function)?;
                    self.values.push(value);
                }
                Step::Unknown(functor) => return Err(Error::type_error("evaluable", functor)),
                Step::Restore(rounding) => self.rounding = rounding,
            }
            // An expression that shares its parts can be far longer than it looks.
            if self.alarm.rings() {
                return Err(ErrorKind::Interrupt.into());
            }
            if self.steps.len() > SUSPICIOUSLY_DEEP && !is_finite {
                if heap.is_cyclic(expression) {
                    return Err(Error::type_error("expression", expression).because("cyclic term"));
                }
                is_finite = true;
            }
        }
        Ok(self.pop())
    }

    /// Pushes the value of `term`, or the steps that will.
    fn expand(&mut self, heap: &Heap, term: Cell) -> Result<()> {
        if let Some(number) = heap.as_number(term) {
            self.values.push(number);
            return Ok(());
        }
        let Some(call) = heap.as_callable(term).filter(|call| call.functor() != Functor::PAIR)
        else {
            self.values.push(Number::Int(only_character(heap, term)?));
            return Ok(());
        };
        match self.function(&heap.atoms, call.functor()) {
            Some(function) => self.steps.push(Step::Apply(function)),
            None if call.name == Atom::NIL => return Err(Error::type_error("evaluable", term)),
            None if call.arity == 2 && heap.atoms.text(call.name) == "roundtoward" => {
                let mode = heap.arg(call, 1);
                let rounding = Rounding::named(heap.atoms.text(heap.expect_atom(mode)?));
                let rounding = rounding.ok_or_else(|| Error::domain("round", mode))?;
                let outer = std::mem::replace(&mut self.rounding, rounding);
                self.steps.extend([Step::Restore(outer), Step::Evaluate(heap.arg(call, 0))]);
                return Ok(());
            }
            None => self.steps.push(Step::Unknown(call.functor())),
        }
        self.steps.extend(heap.args(call).map(Step::Evaluate));
        Ok(())
    }

    fn pop(&mut self) -> Number {
        self.values.pop().expect("each evaluated term leaves a value")
    }

    fn apply(&mut self, function: Function) -> Result<Number> {
        match function.body() {
            Body::Constant(body) => body(self),
            Body::Unary(_) => {
                let x = self.pop();
                self.apply1(function, x)
            }
            Body::Binary(_) => {
                let (x, y) = (self.pop(), self.pop());
                self.apply2(function, x, y)
            }
            Body::Ternary(body) => {
                let (x, y, z) = (self.pop(), self.pop(), self.pop());
                // `powm` keeps a table of powers, which grows with both exponent and modulus.
                let work = y.bits().saturating_mul(z.bits());
                self.reserve(work as f64 / 64.0)?;
                if work > 64 * SLOW_BITS {
                    return self.slowly(move |_| body(x, y, z));
                }
                body(x, y, z)
            }
        }
    }

    pub fn function(&mut self, atoms: &Atoms, functor: Functor) -> Option<Function> {
        let (name, arity) = (atoms.text(functor.name), functor.arity as usize);
        let known =
            &mut self.recent[(2 * (Cell::atom(functor.name).bits() >> 32) as usize + arity) % 64];
        if !known.is_some_and(|it| it.body().arity() == arity && it.name() == name) {
            *known = function_named(name, arity);
        }
        *known
    }

    /// Applies a function of one argument.
    #[inline]
    pub fn apply1(&mut self, function: Function, x: Number) -> Result<Number> {
        let Body::Unary(body) = function.body() else { unreachable!("{function:?} is not unary") };
        body(self, x)
    }

    /// Applies a function of two arguments.
    #[inline]
    pub fn apply2(&mut self, function: Function, x: Number, y: Number) -> Result<Number> {
        let Body::Binary(body) = function.body() else {
            unreachable!("{function:?} is not binary")
        };
        if matches!(y, Number::Big(_) | Number::Rational(_))
            && x.bits().min(y.bits()) > SLOW_BITS
            && !function.is_linear()
        {
            return self.slowly(move |evaluator| body(evaluator, x, y));
        }
        body(self, x, y)
    }

    /// Works out a huge number in a way that can be stopped.
    #[cold]
    fn slowly(
        &self,
        work: impl FnOnce(&mut Evaluator) -> Result<Number> + Send + Clone + 'static,
    ) -> Result<Number> {
        let copy = || Evaluator {
            random: self.random.clone(),
            alarm: Alarm::default(),
            steps: Vec::new(),
            values: Vec::new(),
            ..*self
        };
        let (mut evaluator, attempt) = (copy(), work.clone());
        let outcome = self.alarm.unless_rung(move || attempt(&mut evaluator).ok());
        // An error cannot leave its thread, but it is found before the slow part.
        outcome.ok_or(ErrorKind::Interrupt)?.map_or_else(|| work(&mut copy()), Ok)
    }

    /// Comes before each use of the random generator.
    fn take_chance(&mut self) -> Result<&mut Evaluator> {
        self.chances_taken += 1;
        if self.refuses_chance { Err(ErrorKind::Refused("random").into()) } else { Ok(self) }
    }

    fn cpu_time(&mut self) -> Result<Number> {
        self.chances_taken += 1;
        Ok(Number::Float((self.alarm.clock().cpu_time)()))
    }

    /// Refuses a result of about `bits` bits that would not fit, before it is computed.
    fn reserve(&self, bits: f64) -> Result<()> {
        if bits / 8.0 > self.max_bytes as f64 {
            return Err(Error::oversized());
        }
        Ok(())
    }
}

/// The code that `"a"` or `[0'a]` stands for. The term is a variable, a string or a list.
fn only_character(heap: &Heap, term: Cell) -> Result<i64> {
    let single = |text: &str| text.parse::<char>().ok().map(|c| c as i64);
    let too_long = || {
        Error::formal("type_error", vec![Cell::NIL.into(), term.into()])
            .because("\"x\" must hold one character")
    };
    match (heap.as_string(term), heap.as_pair(term)) {
        (Some(text), _) => single(text).ok_or_else(too_long),
        (_, Some((element, Cell::NIL))) => match heap.view(element) {
            Term::Int(code @ 0..=0x10ffff) => Some(code),
            _ => heap.atom_text(element).and_then(single),
        }
        .ok_or_else(|| heap.expected("character", element)),
        (_, Some(_)) => Err(too_long()),
        _ => Err(Error::instantiation()),
    }
}

fn zero_divisor(function: &'static str) -> Error {
    Error::evaluation("zero_divisor").blaming(function, 2)
}
