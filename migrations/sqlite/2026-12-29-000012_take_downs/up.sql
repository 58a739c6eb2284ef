-- What an admin has taken down stays private until an admin lifts it.
ALTER TABLE systems ADD COLUMN is_taken_down BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE decks ADD COLUMN is_taken_down BOOLEAN NOT NULL DEFAULT FALSE;

-- Sets and formats. The row outlives them, so that deleting one and making it again lifts nothing.
CREATE TABLE take_downs (
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (system_id, kind, id)
);
