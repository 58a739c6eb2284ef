//! Sends JSON whose long lists are written an item at a time, so that the whole is never in memory.

use actix_web::web::Bytes;
use futures_util::{Stream, stream};
use serde::Serialize;
use tokio::sync::mpsc::{self, Sender};

use crate::error::{Error, Result};

const CHUNK_BYTES: usize = 64 << 10;

pub struct JsonStream {
    sender: Sender<Result<Bytes>>,
    unsent: Vec<u8>,
    /// The text that follows each list that has yet to end. The next is last.
    after_lists: Vec<String>,
    /// Whether the next item needs a comma before it.
    follows_item: bool,
}

impl JsonStream {
    /// A body that `write` fills as fast as the client reads it.
    pub fn body(
        write: impl AsyncFnOnce(&mut Self) -> Result<()> + 'static,
    ) -> impl Stream<Item = Result<Bytes>> {
        let (sender, mut chunks) = mpsc::channel(1);
        let mut json = Self { sender, unsent: Vec::new(), after_lists: Vec::new(), follows_item: false };
        actix_web::rt::spawn(async move {
            // A failure breaks the connection, so that half a file cannot pass for a whole one.
            let last = write(&mut json).await.map(|()| json.unsent.into());
            json.sender.send(last).await.ok();
        });
        stream::poll_fn(move |context| chunks.poll_recv(context))
    }

    /// Starts an item whose last `lists` lists are empty. Each is then filled by [`Self::item`], in order, up to
    /// its [`Self::end_list`].
    pub fn outline(&mut self, outline: &impl Serialize, lists: usize) -> Result<()> {
        let json = serde_json::to_string(outline).map_err(Error::internal)?;
        let mut rest = json.as_str();
        for _ in 0..lists {
            let list = rest.rfind("[]").ok_or_else(|| Error::internal("an outline has too few lists"))?;
            let (before, after) = rest.split_at(list + 1);
            self.after_lists.push(after.to_owned());
            rest = before;
        }
        self.separate();
        self.unsent.extend(rest.bytes());
        self.follows_item = false;
        Ok(())
    }

    pub async fn item(&mut self, item: &impl Serialize) -> Result<()> {
        self.separate();
        serde_json::to_writer(&mut self.unsent, item).map_err(Error::internal)?;
        self.follows_item = true;
        if self.unsent.len() >= CHUNK_BYTES {
            let chunk = std::mem::take(&mut self.unsent);
            self.sender.send(Ok(chunk.into())).await.map_err(Error::internal)?;
        }
        Ok(())
    }

    pub fn end_list(&mut self) {
        let text = self.after_lists.pop().unwrap_or_default();
        self.follows_item = !text.ends_with('[');
        self.unsent.extend(text.bytes());
    }

    fn separate(&mut self) {
        if self.follows_item {
            self.unsent.push(b',');
        }
    }
}
