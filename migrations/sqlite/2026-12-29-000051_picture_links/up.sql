-- The secret that signs one user's links to the private pictures of one system. Deleting it revokes them all.
CREATE TABLE picture_secrets (
    id TEXT NOT NULL PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id),
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    secret TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    UNIQUE (user_id, system_id)
);
CREATE INDEX picture_secrets_by_system ON picture_secrets (system_id);
