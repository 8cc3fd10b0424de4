//! Sends and receives JSON values on a TCP connection, within deadlines. The values have no separators, and the
//! peer isn't trusted.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use serde_json::Value;

use super::json::{MAX_ITEMS, begins_an_item};

const MAX_DEPTH: usize = 32;

/// Why a connection is of no more use.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum ConnectionError {
    #[error("closed the connection")]
    Closed,
    #[error("took too long")]
    TimedOut,
    #[error("sent something that is no JSON string, array or object")]
    NotJson,
    #[error("sent a value that is too long, or nested too deeply")]
    TooLarge,
}

/// Finds where each value ends, in one pass over bytes that come in any pieces.
#[derive(Default)]
struct ValueSplitter {
    bytes: Vec<u8>,
    scanned: usize,
    depth: usize,
    items: usize,
    in_string: bool,
    is_escaped: bool,
    limit: usize,
}

impl ValueSplitter {
    /// For values of up to `limit` bytes, with the white space before them.
    fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Takes the next value, if all of it has arrived.
    fn take(&mut self) -> Result<Option<Value>, ConnectionError> {
        while let Some(&byte) = self.bytes.get(self.scanned) {
            self.scanned += 1;
            self.items += usize::from(begins_an_item(byte));
            let is_space = matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
            match (self.in_string, byte) {
                _ if self.scanned > self.limit || self.depth > MAX_DEPTH || self.items > MAX_ITEMS => {
                    return Err(ConnectionError::TooLarge);
                }
                (true, _) if self.is_escaped => self.is_escaped = false,
                (true, b'\\') => self.is_escaped = true,
                (_, b'"') => self.in_string = !self.in_string,
                (false, b'[' | b'{') => self.depth += 1,
                // No message is a bare number or word, and one of those has no end to wait for.
                (false, _) if self.depth == 0 && !is_space => return Err(ConnectionError::NotJson),
                (false, b']' | b'}') => self.depth -= 1,
                _ => {}
            }
            if self.depth == 0 && !self.in_string && !is_space {
                let value = serde_json::from_slice(&self.bytes[..self.scanned])
                    .map_err(|_| ConnectionError::NotJson)?;
                self.bytes.drain(..std::mem::take(&mut self.scanned));
                self.items = 0;
                return Ok(Some(value));
            }
        }
        Ok(None)
    }
}

pub(super) struct Connection {
    pub stream: TcpStream,
    splitter: ValueSplitter,
}

impl Connection {
    pub fn new(stream: TcpStream, limit: usize) -> Self {
        // If this fails, only speed is lost.
        let _ = stream.set_nodelay(true);
        Self { stream, splitter: ValueSplitter::new(limit) }
    }

    /// Reads once, and returns a value if one is then complete.
    pub fn poll(&mut self) -> Result<Option<Value>, ConnectionError> {
        let mut buffer = [0; 16 << 10];
        match self.stream.read(&mut buffer) {
            Ok(count @ 1..) => self.splitter.bytes.extend(&buffer[..count]),
            Err(error) if is_temporary(error.kind()) => {}
            _ => return Err(ConnectionError::Closed),
        }
        self.splitter.take()
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<Value, ConnectionError> {
        let mut value = self.splitter.take()?;
        while value.is_none() {
            self.stream.set_read_timeout(Some(time_until(deadline)?)).map_err(|_| ConnectionError::Closed)?;
            value = self.poll()?;
        }
        Ok(value.unwrap_or_default())
    }

    /// Sends a line. A peer that doesn't read can't hold it past the deadline.
    pub fn send(&mut self, text: String, deadline: Instant) -> Result<(), ConnectionError> {
        let line = text + "\n";
        let mut rest = line.as_bytes();
        while !rest.is_empty() {
            self.stream
                .set_write_timeout(Some(time_until(deadline)?))
                .map_err(|_| ConnectionError::Closed)?;
            match self.stream.write(rest) {
                Ok(count @ 1..) => rest = &rest[count..],
                Err(error) if is_temporary(error.kind()) => {}
                _ => return Err(ConnectionError::Closed),
            }
        }
        Ok(())
    }
}

fn is_temporary(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn time_until(deadline: Instant) -> Result<std::time::Duration, ConnectionError> {
    deadline
        .checked_duration_since(Instant::now())
        .filter(|left| !left.is_zero())
        .ok_or(ConnectionError::TimedOut)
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
            let mut splitter = ValueSplitter::new(999);
            let mut found = Vec::new();
            for bytes in stream.as_bytes().chunks(piece) {
                splitter.bytes.extend(bytes);
                found.extend(std::iter::from_fn(|| splitter.take().unwrap()));
            }
            prop_assert_eq!(found, values);
        }
    }

    #[test]
    fn nonsense_is_refused_without_waiting_for_its_end() {
        for (text, error) in [
            ("12", ConnectionError::NotJson),
            ("]", ConnectionError::NotJson),
            ("[}", ConnectionError::NotJson),
            (&"[".repeat(40), ConnectionError::TooLarge),
            (&" ".repeat(101), ConnectionError::TooLarge),
        ] {
            assert_eq!(ValueSplitter { bytes: text.into(), ..ValueSplitter::new(100) }.take(), Err(error));
        }
        let many = format!("[{}", "0,".repeat(MAX_ITEMS));
        let mut splitter = ValueSplitter { bytes: many.into(), ..ValueSplitter::new(16 << 20) };
        assert_eq!(splitter.take(), Err(ConnectionError::TooLarge));
    }
}
