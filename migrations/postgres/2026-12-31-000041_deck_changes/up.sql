-- Each user's feed of deck changes. Every change takes a stamp greater than `newest`.
-- Deletions up to `horizon` have been forgotten.
CREATE TABLE deck_feeds (
    owner_id TEXT COLLATE "C" NOT NULL PRIMARY KEY REFERENCES users (id),
    newest BIGINT NOT NULL,
    horizon BIGINT NOT NULL
);

-- The last change of each deck, which outlives the deck.
CREATE TABLE deck_changes (
    deck_id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    owner_id TEXT COLLATE "C" NOT NULL REFERENCES deck_feeds (owner_id) ON DELETE CASCADE,
    stamp BIGINT NOT NULL,
    is_deleted BOOLEAN NOT NULL
);
CREATE INDEX deck_changes_by_owner ON deck_changes (owner_id, stamp);

INSERT INTO deck_feeds (owner_id, newest, horizon)
SELECT owner_id, count(*), 0 FROM decks WHERE owner_id IS NOT NULL GROUP BY owner_id;
INSERT INTO deck_changes (deck_id, owner_id, stamp, is_deleted)
SELECT id, owner_id, row_number() OVER (PARTITION BY owner_id ORDER BY updated_at, id), FALSE
FROM decks WHERE owner_id IS NOT NULL;
