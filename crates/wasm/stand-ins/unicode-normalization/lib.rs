//! Stands in for `unicode-normalization`, whose tables would add 50 kB to the download. JavaScript has them.

use std::vec::IntoIter;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Gives the length of the result, and writes it to `out` if it fits. `js/instance.ts` is the other side.
    fn normalize(form: u32, text: *const u8, length: usize, out: *mut u8, capacity: usize) -> usize;
}

#[derive(Clone, Copy)]
enum Form {
    Nfc,
    Nfkc,
    Nfkd,
}

fn normalized(text: String, form: Form) -> IntoIter<char> {
    let mut out = vec![0; 2 * text.len()];
    loop {
        let capacity = out.len();
        // SAFETY: the host reads and writes only within the two buffers.
        let length = unsafe { normalize(form as u32, text.as_ptr(), text.len(), out.as_mut_ptr(), capacity) };
        out.resize(length, 0);
        if length <= capacity {
            return Vec::from_iter(String::from_utf8_lossy(&out).chars()).into_iter();
        }
    }
}

/// The methods that Quarterdeck calls. `Letters` only keeps the two implementations from overlapping.
pub trait UnicodeNormalization<Letters>: Sized {
    fn into_text(self) -> String;

    fn nfc(self) -> IntoIter<char> {
        normalized(self.into_text(), Form::Nfc)
    }

    fn nfkc(self) -> IntoIter<char> {
        normalized(self.into_text(), Form::Nfkc)
    }

    fn nfkd(self) -> IntoIter<char> {
        normalized(self.into_text(), Form::Nfkd)
    }
}

impl UnicodeNormalization<String> for &str {
    fn into_text(self) -> String {
        self.to_owned()
    }
}

impl<I: Iterator<Item = char>> UnicodeNormalization<char> for I {
    fn into_text(self) -> String {
        self.collect()
    }
}
