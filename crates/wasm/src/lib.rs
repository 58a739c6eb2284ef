//! The WebAssembly module under the npm package. One instance holds one system.
//!
//! JavaScript calls [`reserve`], writes an operation's name, its JSON and perhaps a file there, and calls
//! [`call`]. The answer is JSON too: `{"Ok": ...}` or `{"Err": ...}`.

mod bulk;
mod failure;
mod operations;

use std::cell::{OnceCell, RefCell};

use chrono::NaiveDate;

use self::failure::Failure;
use self::operations::Loaded;

thread_local! {
    /// The request, and then its answer.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static SYSTEM: OnceCell<Loaded> = const { OnceCell::new() };
}

/// Makes room for a request, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// Runs the request as of a day, counted from 1970, and gives the address of the answer.
#[unsafe(no_mangle)]
pub extern "C" fn call(name_length: usize, json_length: usize, day: i32) -> *const u8 {
    let request = BUFFER.take();
    let (name, rest) = request.split_at(name_length);
    let (json, file) = rest.split_at(json_length);
    let answer = SYSTEM.with(|system| match system.get() {
        Some(system) => system.answer(name, json, file, NaiveDate::from_epoch_days(day).unwrap_or_default()),
        // The first request is the bulk download.
        None => encode(bulk::read(json).map(|snapshot| drop(system.set(Loaded::new(snapshot))))),
    });
    BUFFER.set(answer);
    BUFFER.with_borrow(Vec::as_ptr)
}

#[unsafe(no_mangle)]
pub extern "C" fn answer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

fn encode(answer: Result<impl serde::Serialize, Failure>) -> Vec<u8> {
    // Every key in these types is text, so they always serialise.
    serde_json::to_vec(&answer).unwrap_or_default()
}
