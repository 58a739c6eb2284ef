-- What counts toward each user's storage quota: all revisions of decks, cards, formats and systems,
-- and the answers that are kept for retries.
CREATE TABLE stored_bytes (
    user_id TEXT COLLATE "C" NOT NULL PRIMARY KEY REFERENCES users (id),
    bytes BIGINT NOT NULL
);

-- The part of its owner's total that deleting a system gives back. A printing counts as 100 bytes.
ALTER TABLE systems ADD COLUMN stored_bytes BIGINT NOT NULL DEFAULT 0;
UPDATE systems SET stored_bytes =
    (SELECT coalesce(sum(octet_length(definition)), 0) FROM system_versions v WHERE v.system_id = systems.id)
    + (SELECT coalesce(sum(octet_length(face)), 0) FROM card_revisions c WHERE c.system_id = systems.id AND c.author_id IS NULL)
    + (SELECT 100 * count(*) FROM printings p WHERE p.system_id = systems.id AND p.author_id IS NULL);

INSERT INTO stored_bytes (user_id, bytes)
SELECT user_id, sum(bytes) FROM (
    SELECT owner_id AS user_id, stored_bytes AS bytes FROM systems
    UNION ALL SELECT author_id, octet_length(face) FROM card_revisions
    UNION ALL SELECT author_id, 100 FROM printings
    UNION ALL SELECT f.owner_id, octet_length(r.definition) FROM formats f JOIN format_revisions r ON r.format_id = f.id
    UNION ALL SELECT d.owner_id, octet_length(r.content) FROM decks d JOIN deck_revisions r ON r.deck_id = d.id
    UNION ALL SELECT user_id, octet_length(outcome) FROM idempotency_keys
) AS stored
WHERE user_id IS NOT NULL
GROUP BY user_id;
