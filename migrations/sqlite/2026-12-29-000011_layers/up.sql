-- A system is in layers: its owner's work, and each fan's. `systems.version` now counts the owner's edits alone.
CREATE TABLE fan_versions (
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    author_id TEXT NOT NULL REFERENCES users (id),
    version BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (system_id, author_id, version)
);

ALTER TABLE printings ADD COLUMN author_id TEXT;
UPDATE printings
SET author_id = (SELECT author_id FROM card_revisions c WHERE c.card_id = printings.card_id AND c.revision = 1)
WHERE card_id LIKE '%~%';

-- `version` is the layer's version at the last change of a set or format.
ALTER TABLE sets ADD COLUMN version BIGINT NOT NULL DEFAULT 0;
UPDATE sets SET version = since_version;
ALTER TABLE formats ADD COLUMN version BIGINT NOT NULL DEFAULT 0;
ALTER TABLE formats ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
UPDATE formats SET
    version = (SELECT max(since_version) FROM format_revisions r WHERE r.format_id = formats.id),
    revision = (SELECT max(revision) FROM format_revisions r WHERE r.format_id = formats.id);

-- Fans' rows keep their version numbers, so each fan's history starts with gaps.
INSERT INTO fan_versions (system_id, author_id, version, created_at)
SELECT edits.system_id, edits.author_id, edits.version, v.created_at
FROM (
    SELECT system_id, author_id, since_version AS version FROM card_revisions WHERE author_id IS NOT NULL
    UNION SELECT system_id, author_id, since_version FROM printings WHERE author_id IS NOT NULL
    UNION SELECT system_id, author_id, until_version FROM printings WHERE author_id IS NOT NULL
    UNION SELECT system_id, owner_id, since_version FROM sets WHERE id LIKE '%~%'
    UNION SELECT f.system_id, f.owner_id, r.since_version
        FROM formats f JOIN format_revisions r ON r.format_id = f.id WHERE f.id LIKE '%~%'
) AS edits
JOIN system_versions v ON v.system_id = edits.system_id AND v.version = edits.version;

DROP INDEX card_revisions_by_system;
CREATE INDEX card_revisions_by_layer ON card_revisions (system_id, author_id, since_version);
DROP INDEX printings_by_system;
CREATE INDEX printings_by_layer ON printings (system_id, author_id, since_version);
CREATE INDEX printings_by_end ON printings (system_id, author_id, until_version) WHERE until_version IS NOT NULL;
DROP INDEX sets_by_owner;
CREATE INDEX sets_by_owner ON sets (owner_id, system_id);
DROP INDEX formats_by_owner;
CREATE INDEX formats_by_owner ON formats (owner_id, system_id);

-- A lease on a layer whose next version is being written in steps. `fan` is empty for the owner's layer.
CREATE TABLE staged_edits (
    system_id TEXT NOT NULL REFERENCES systems (id) ON DELETE CASCADE,
    fan TEXT NOT NULL,
    token TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (system_id, fan)
);

-- A deleted system's row stays until its cards have been erased.
ALTER TABLE systems ADD COLUMN is_deleted BOOLEAN NOT NULL DEFAULT FALSE;
