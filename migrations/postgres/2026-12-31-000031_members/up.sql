-- A member who has left keeps a row, since their decks show the system as it was at `left_at`.
CREATE TABLE system_members (
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    user_id TEXT COLLATE "C" NOT NULL REFERENCES users (id),
    role TEXT COLLATE "C" NOT NULL,
    is_offered_ownership BOOLEAN NOT NULL,
    left_at BIGINT,
    PRIMARY KEY (system_id, user_id)
);
CREATE INDEX system_members_by_user ON system_members (user_id);

-- When a shared system was last made private.
ALTER TABLE systems ADD COLUMN hidden_at BIGINT;
