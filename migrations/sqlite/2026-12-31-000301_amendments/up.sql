-- The set whose sheet made the revision. It is null in older rows.
ALTER TABLE card_revisions ADD COLUMN set_id TEXT;

-- The layer's version when the revision's private values last changed. Those make no new revision.
ALTER TABLE card_revisions ADD COLUMN amended_version BIGINT;
CREATE INDEX amended_cards ON card_revisions (system_id, amended_version) WHERE amended_version IS NOT NULL;
