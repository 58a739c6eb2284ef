-- Uploaded pictures as JPEGs, once for each layer that uses them. `fan` is empty for the owner's layer.
-- `hash` is the SHA-256 of the file that was uploaded.
CREATE TABLE art_files (
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    fan TEXT NOT NULL,
    hash TEXT NOT NULL,
    small BLOB NOT NULL,
    large BLOB NOT NULL,
    PRIMARY KEY (system_id, fan, hash)
);

-- The art of one side of a printing. `version` is the layer's version at its last change. Removing the art
-- clears `hash` and keeps the row, so that other nodes and offline copies learn of the change.
CREATE TABLE art (
    card_id TEXT NOT NULL,
    set_id TEXT NOT NULL,
    is_back BOOLEAN NOT NULL,
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    fan TEXT NOT NULL,
    version BIGINT NOT NULL,
    hash TEXT,
    fit TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    PRIMARY KEY (card_id, set_id, is_back)
);
CREATE INDEX art_by_version ON art (system_id, fan, version);
CREATE INDEX art_by_file ON art (system_id, fan, hash);
