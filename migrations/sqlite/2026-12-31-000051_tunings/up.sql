-- Searches for a better deck. `outcome` is JSON, and `progress` is the search's own state.
CREATE TABLE tunings (
    id TEXT NOT NULL PRIMARY KEY,
    owner_id TEXT NOT NULL REFERENCES users (id),
    status TEXT NOT NULL,
    played INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    plan TEXT NOT NULL,
    outcome TEXT NOT NULL,
    progress BLOB NOT NULL
);
CREATE INDEX tunings_by_owner ON tunings (owner_id, created_at, id);
