-- Ids are collated by their bytes, as on SQLite, so that lists come in one order on both.

-- A starter deck has no owner. A fork's parent may since have been deleted.
CREATE TABLE decks (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    owner_id TEXT COLLATE "C" REFERENCES users (id),
    system_id TEXT COLLATE "C" NOT NULL REFERENCES systems (id),
    format_id TEXT COLLATE "C" NOT NULL REFERENCES formats (id),
    folded_name TEXT NOT NULL,
    is_public BOOLEAN NOT NULL,
    revision INTEGER NOT NULL,
    parent_id TEXT COLLATE "C",
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX decks_by_owner ON decks (owner_id, updated_at, id);
CREATE INDEX decks_by_format ON decks (format_id, is_public, updated_at, id);
CREATE INDEX decks_by_system ON decks (system_id, is_public, updated_at, id);
CREATE INDEX decks_by_age ON decks (is_public, updated_at, id);

CREATE TABLE deck_revisions (
    deck_id TEXT COLLATE "C" NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    format_id TEXT COLLATE "C" NOT NULL REFERENCES formats (id),
    is_shared BOOLEAN NOT NULL,
    content TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (deck_id, revision)
);
CREATE INDEX deck_revisions_by_format ON deck_revisions (format_id);

-- The cards and tags of each deck's newest revision. Two of the deck's columns are repeated here, so that
-- a page of the public decks that hold a card is one short walk along an index.
CREATE TABLE deck_terms (
    deck_id TEXT COLLATE "C" NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    term TEXT COLLATE "C" NOT NULL,
    is_public BOOLEAN NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (deck_id, term)
);
CREATE INDEX deck_terms_by_term ON deck_terms (term, is_public, updated_at, deck_id);
