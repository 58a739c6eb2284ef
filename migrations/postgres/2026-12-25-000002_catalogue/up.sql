-- Ids are collated by their bytes, as on SQLite, so that lists come in one order on both.

-- Every change to a system, its sets or its formats raises its version by one.
CREATE TABLE systems (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    owner_id TEXT COLLATE "C" REFERENCES users (id),
    visibility TEXT NOT NULL,
    is_archived BOOLEAN NOT NULL,
    version BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX systems_by_owner ON systems (owner_id);

-- Deleted systems that had cards. A system's id is part of its cards' ids, which are never reused.
CREATE TABLE retired_systems (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY
);

CREATE TABLE system_versions (
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    version BIGINT NOT NULL,
    definition TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (system_id, version)
);

CREATE TABLE sets (
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    id TEXT COLLATE "C" NOT NULL,
    owner_id TEXT COLLATE "C" REFERENCES users (id),
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    visibility TEXT NOT NULL,
    is_archived BOOLEAN NOT NULL,
    since_version BIGINT NOT NULL,
    PRIMARY KEY (system_id, id)
);
CREATE INDEX sets_by_owner ON sets (owner_id);

-- A row of this table or the next holds from since_version up to, but not including, until_version.
CREATE TABLE card_revisions (
    card_id TEXT COLLATE "C" NOT NULL,
    revision INTEGER NOT NULL,
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    author_id TEXT COLLATE "C" REFERENCES users (id),
    face TEXT NOT NULL,
    since_version BIGINT NOT NULL,
    until_version BIGINT,
    PRIMARY KEY (card_id, revision)
);
CREATE INDEX card_revisions_by_system ON card_revisions (system_id, since_version);
CREATE INDEX fan_cards_by_author ON card_revisions (author_id) WHERE author_id IS NOT NULL;

CREATE TABLE printings (
    card_id TEXT COLLATE "C" NOT NULL,
    set_id TEXT COLLATE "C" NOT NULL,
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    number TEXT,
    since_version BIGINT NOT NULL,
    until_version BIGINT,
    PRIMARY KEY (card_id, set_id, since_version)
);
CREATE INDEX printings_by_system ON printings (system_id, since_version);

CREATE TABLE formats (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    owner_id TEXT COLLATE "C" REFERENCES users (id),
    visibility TEXT NOT NULL,
    is_archived BOOLEAN NOT NULL
);
CREATE INDEX formats_by_system ON formats (system_id);
CREATE INDEX formats_by_owner ON formats (owner_id);

CREATE TABLE format_revisions (
    format_id TEXT COLLATE "C" NOT NULL REFERENCES formats (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    definition TEXT NOT NULL,
    since_version BIGINT NOT NULL,
    PRIMARY KEY (format_id, revision)
);
