//! JSON values on a TCP connection, with no separators, from a peer that isn't trusted.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::Value;

const MAX_DEPTH: usize = 32;

/// Why a connection is of no more use.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Broken {
    #[error("closed the connection")]
    Closed,
    #[error("took too long")]
    Late,
    #[error("sent something that is no JSON string, array or object")]
    Garbled,
    #[error("sent a value that is too long, or nested too deeply")]
    TooMuch,
}

/// Finds where each value ends, in one pass over bytes that come in any pieces.
pub(super) struct Framer {
    bytes: Vec<u8>,
    scanned: usize,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    limit: usize,
}

impl Framer {
    /// For values of up to `limit` bytes, with the white space before them.
    pub fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), scanned: 0, depth: 0, in_string: false, is_escaped: false, limit }
    }

    /// The next value, if it is whole.
    pub fn take(&mut self) -> Result<Option<Value>, Broken> {
        while let Some(&byte) = self.bytes.get(self.scanned) {
            self.scanned += 1;
            let is_space = matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
            match (self.in_string, byte) {
                _ if self.scanned > self.limit || self.depth > MAX_DEPTH => return Err(Broken::TooMuch),
                (true, _) if self.is_escaped => self.is_escaped = false,
                (true, b'\\') => self.is_escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b'[' | b'{') => self.depth += 1,
                // No message is a bare number or word, and one of those has no end to wait for.
                (false, _) if self.depth == 0 && !is_space => return Err(Broken::Garbled),
                (false, b']' | b'}') => self.depth -= 1,
                _ => {}
            }
            if self.depth == 0 && !self.in_string && !is_space {
                let value =
                    serde_json::from_slice(&self.bytes[..self.scanned]).map_err(|_| Broken::Garbled)?;
                self.bytes.drain(..std::mem::take(&mut self.scanned));
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

pub(super) struct Connection {
    pub stream: TcpStream,
    framer: Framer,
}

impl Connection {
    pub fn new(stream: TcpStream, limit: usize) -> Self {
        // Without it, only speed is lost.
        let _ = stream.set_nodelay(true);
        Self { stream, framer: Framer::new(limit) }
    }

    /// Reads once, and returns a value if that makes one whole.
    pub fn poll(&mut self) -> Result<Option<Value>, Broken> {
        let mut buffer = [0; 16 << 10];
        match self.stream.read(&mut buffer) {
            Ok(count @ 1..) => self.framer.bytes.extend(&buffer[..count]),
            Err(error) if is_passing(error.kind()) => {}
            _ => return Err(Broken::Closed),
        }
        self.framer.take()
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<Value, Broken> {
        let mut value = self.framer.take()?;
        while value.is_none() {
            self.stream.set_read_timeout(Some(time_until(deadline)?)).map_err(|_| Broken::Closed)?;
            value = self.poll()?;
        }
        Ok(value.unwrap_or_default())
    }

    /// Sends a line. A peer that doesn't read can't hold it past the deadline.
    pub fn send(&mut self, text: String, deadline: Instant) -> Result<(), Broken> {
        let line = text + "\n";
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            match self
                .stream
                .set_write_timeout(Some(time_until(deadline)?))
                .and_then(|()| self.stream.write(rest))
            {
                Ok(count @ 1..) => rest = &rest[count..],
                Err(error) if is_passing(error.kind()) => {}
                _ => return Err(Broken::Closed),
            }
        }
        Ok(())
    }
}

fn is_passing(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn time_until(deadline: Instant) -> Result<std::time::Duration, Broken> {
    deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()).ok_or(Broken::Late)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn values_come_out_whole_however_they_are_cut(texts in prop::collection::vec("[\\[\\]{}\"\\\\│ a\n]{0,6}", 1..5), piece in 1..9usize, pretty: bool) {
            let values: Vec<Value> = texts.iter().flat_map(|text| [json!(text), json!([1.5, {text: [null, text]}])]).collect();
            let stream: String = values.iter().map(|value| if pretty { format!("\r\n{value:#}") } else { value.to_string() }).collect();
            let (mut framer, mut found) = (Framer::new(999), Vec::new());
            for bytes in stream.as_bytes().chunks(piece) {
                framer.bytes.extend(bytes);
                found.extend(std::iter::from_fn(|| framer.take().unwrap()));
            }
            prop_assert_eq!(found, values);
        }
    }

    #[test]
    fn nonsense_is_refused_without_waiting_for_its_end() {
        let (deep, spaces) = ("[".repeat(40), " ".repeat(101));
        for (text, broken) in [
            ("12", Broken::Garbled),
            ("]", Broken::Garbled),
            ("[}", Broken::Garbled),
            (&deep, Broken::TooMuch),
            (&spaces, Broken::TooMuch),
        ] {
            assert_eq!(Framer { bytes: text.into(), ..Framer::new(100) }.take(), Err(broken));
        }
    }
}
