-- The fan cards that any revision of a deck holds. Their sets stay shared, so that it can be restored.
CREATE TABLE deck_fan_cards (
    deck_id TEXT NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    card_id TEXT NOT NULL,
    PRIMARY KEY (deck_id, card_id)
) WITHOUT ROWID;
CREATE INDEX deck_fan_cards_by_card ON deck_fan_cards (card_id);
INSERT INTO deck_fan_cards (deck_id, card_id)
SELECT DISTINCT r.deck_id, entry.value ->> 'card'
FROM deck_revisions r, json_each(r.content, '$.cards') AS entry
WHERE entry.value ->> 'card' LIKE '%~%';

-- A suffix index of public decks' names: up to 8 characters from each place in the folded name.
CREATE TABLE deck_name_suffixes (
    suffix TEXT NOT NULL,
    deck_id TEXT NOT NULL,
    PRIMARY KEY (suffix, deck_id)
) WITHOUT ROWID;
WITH RECURSIVE rests (deck_id, rest) AS (
    SELECT id, folded_name FROM decks WHERE is_public
    UNION ALL SELECT deck_id, substr(rest, 2) FROM rests WHERE rest <> ''
)
INSERT INTO deck_name_suffixes (deck_id, suffix)
SELECT DISTINCT deck_id, substr(rest, 1, 8) FROM rests WHERE substr(rest, 1, 1) NOT IN ('', ' ');

-- Terms are kept in one order only, since an index by deck would double their size. A deck's rows are found
-- by its content, so here and in the suffixes there is no foreign key.
CREATE TABLE old_deck_terms AS SELECT * FROM deck_terms;
DROP TABLE deck_terms;
CREATE TABLE deck_terms (
    term TEXT NOT NULL,
    is_public BOOLEAN NOT NULL,
    updated_at BIGINT NOT NULL,
    deck_id TEXT NOT NULL,
    PRIMARY KEY (term, is_public, updated_at, deck_id)
) WITHOUT ROWID;
INSERT INTO deck_terms (term, is_public, updated_at, deck_id)
SELECT term, is_public, updated_at, deck_id FROM old_deck_terms ORDER BY 1, 2, 3, 4;
DROP TABLE old_deck_terms;
