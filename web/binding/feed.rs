//! What a query shows, on its way to the page. Too much of it loses its middle.

use serde_json::{Value, json};

use super::messages;
use crate::host::{Channel, Shown};

/// How much is shown before the user next does something, in bytes of text.
const ROOM: usize = 200_000;
/// How much is kept of the end of what does not fit.
const TAIL: usize = 1000;

// What other things count for.
const LINE: usize = 20;
const MESSAGE: usize = 200;
const PICTURE: usize = 4000;

pub struct Feed {
    events: Vec<Value>,
    room: usize,
    tail: String,
    is_cropping: bool,
    /// Whether the latest thing shown is a port at which the tracer waits.
    pub is_at_port: bool,
}

impl Feed {
    pub fn new(room: Option<usize>) -> Feed {
        let room = room.unwrap_or(ROOM);
        Feed {
            events: Vec::new(),
            room,
            tail: String::new(),
            is_cropping: false,
            is_at_port: false,
        }
    }

    pub fn make_room(&mut self) {
        (self.room, self.is_at_port) = (self.room.max(ROOM), false);
    }

    pub fn show(&mut self, shown: Shown) {
        self.is_at_port = matches!(&shown, Shown::Port(port) if port.asks);
        match shown {
            // The page has buttons in place of the tracer's keys and their echoes.
            Shown::Text(Channel::Tracer, _) => {}
            Shown::Text(channel, text) => self.write(channel, &text),
            Shown::Port(port) if port.asks => self.push(messages::port(&port)),
            Shown::Port(port) => self.offer(MESSAGE, || messages::port(&port)),
            Shown::Report(report) => self.offer(MESSAGE, || messages::diagnostic(&report)),
            Shown::Picture(picture) => self.offer(PICTURE, || messages::picture("", &picture)),
        }
    }

    fn offer(&mut self, cost: usize, event: impl FnOnce() -> Value) {
        if self.room == 0 {
            return self.crop();
        }
        self.room = self.room.saturating_sub(cost);
        self.events.push(event());
    }

    fn write(&mut self, channel: Channel, text: &str) {
        let mut length = 0;
        for line in text.split_inclusive('\n') {
            length += line.floor_char_boundary(self.room);
            self.room =
                self.room.saturating_sub(line.len() + LINE * usize::from(line.ends_with('\n')));
            if self.room == 0 {
                break;
            }
        }
        let (fitting, rest) = text.split_at(length);
        self.add_text(channel, fitting);
        if !rest.is_empty() {
            self.crop();
            self.tail += &rest[rest.ceil_char_boundary(rest.len().saturating_sub(TAIL))..];
            self.tail.drain(..self.tail.ceil_char_boundary(self.tail.len().saturating_sub(TAIL)));
        }
    }

    fn add_text(&mut self, channel: Channel, text: &str) {
        if !text.is_empty() {
            let is_error = channel == Channel::Error;
            self.events.push(json!({ "kind": "output", "text": text, "isError": is_error }));
        }
    }

    fn crop(&mut self) {
        if !std::mem::replace(&mut self.is_cropping, true) {
            self.events.push(json!({ "kind": "cropped" }));
        }
    }

    /// Shows the end of what was cropped, since that may be a result or a question.
    pub fn settle(&mut self) {
        let tail = std::mem::take(&mut self.tail);
        let whole_lines =
            tail.split_once('\n').filter(|it| tail.len() + 4 > TAIL && !it.1.is_empty());
        self.add_text(Channel::Output, whole_lines.map_or(&tail, |(_, rest)| rest));
        self.is_cropping = false;
    }

    /// Adds what must be shown in any case.
    pub fn push(&mut self, event: Value) {
        self.settle();
        self.events.push(event);
    }

    pub fn take(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.events)
    }
}
