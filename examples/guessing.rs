//! Plays against a program that reads its moves. The program reaches no real file, and is run a
//! step at a time, so it can neither block nor hang its caller.
//!
//! Run it with `cargo run --example guessing`.

use hornbook::{MemoryHost, Session, Step};

const GAME: &str = "
    play(Tries) :-
        random_between(1, 100, Secret),
        between(1, inf, Tries),
        read(Guess),
        compare(Order, Secret, Guess),
        write(Order),
        Order == (=),
        !.
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = MemoryHost::new();
    host.write_file("game.pl", GAME)?;
    let mut session = Session::with_host(host.clone());
    session.limit_inferences(Some(1_000_000));
    session.consult_file("game.pl")?;

    let (mut low, mut high, mut guess) = (1, 100, 0);
    let mut game = session.query("play(Tries)");
    loop {
        match game.step(1000)? {
            Step::NeedsInput => {
                match &*host.take_output() {
                    "<" => high = guess - 1,
                    ">" => low = guess + 1,
                    _ => {}
                }
                guess = (low + high) / 2;
                host.give_input(&format!("{guess}."));
            }
            Step::Answer(answer) => println!("It was {guess}. {answer}."),
            Step::Paused => {}
            _ => return Ok(()),
        }
    }
}
