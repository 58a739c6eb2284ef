-- `likes` and `comments` count the rows of the two tables below.
ALTER TABLE decks ADD COLUMN likes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decks ADD COLUMN comments INTEGER NOT NULL DEFAULT 0;
ALTER TABLE decks ADD COLUMN comments_closed BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX decks_by_creation ON decks (created_at, id) WHERE is_public;
CREATE INDEX decks_by_likes ON decks (likes, created_at, id) WHERE is_public;
CREATE INDEX decks_by_parent ON decks (parent_id, updated_at, id) WHERE parent_id IS NOT NULL AND is_public;

CREATE TABLE deck_likes (
    deck_id TEXT NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    user_id TEXT NOT NULL REFERENCES users (id),
    created_at BIGINT NOT NULL,
    PRIMARY KEY (deck_id, user_id)
) WITHOUT ROWID;
CREATE INDEX deck_likes_by_user ON deck_likes (user_id);

CREATE TABLE deck_comments (
    id TEXT NOT NULL PRIMARY KEY,
    deck_id TEXT NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    author_id TEXT NOT NULL REFERENCES users (id),
    body TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX deck_comments_by_deck ON deck_comments (deck_id, created_at, id);
CREATE INDEX deck_comments_by_author ON deck_comments (author_id);

-- A report keeps what its subject said at the time, since that may be changed or deleted.
-- `reporter_id` is null for someone who was not signed in, and `author_id` for what is built in.
CREATE TABLE reports (
    id TEXT NOT NULL PRIMARY KEY,
    kind TEXT NOT NULL,
    subject_id TEXT NOT NULL,
    deck_id TEXT,
    author_id TEXT REFERENCES users (id),
    title TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    reporter_id TEXT REFERENCES users (id),
    reason TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    resolved_at BIGINT
);
CREATE INDEX reports_by_status ON reports (status, created_at, id);
CREATE INDEX reports_by_subject ON reports (subject_id);
CREATE INDEX reports_by_author ON reports (author_id);
CREATE INDEX reports_by_reporter ON reports (reporter_id);

-- What a user owns of one system, as JSON. The system may since have been hidden or deleted.
CREATE TABLE collections (
    user_id TEXT NOT NULL REFERENCES users (id),
    system_id TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (user_id, system_id)
);
