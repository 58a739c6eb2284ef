-- The fan cards that any revision of a deck holds. Their sets stay shared, so that it can be restored.
CREATE TABLE deck_fan_cards (
    deck_id TEXT COLLATE "C" NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    card_id TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (deck_id, card_id)
);
CREATE INDEX deck_fan_cards_by_card ON deck_fan_cards (card_id);
INSERT INTO deck_fan_cards (deck_id, card_id)
SELECT DISTINCT r.deck_id, entry.value ->> 'card'
FROM deck_revisions r, json_array_elements(r.content::json -> 'cards') AS entry
WHERE entry.value ->> 'card' LIKE '%~%';

-- A suffix index of public decks' names: up to 8 characters from each place in the folded name.
CREATE TABLE deck_name_suffixes (
    deck_id TEXT COLLATE "C" NOT NULL REFERENCES decks (id) ON DELETE CASCADE,
    suffix TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (deck_id, suffix)
);
CREATE INDEX deck_name_suffixes_by_suffix ON deck_name_suffixes (suffix);
WITH RECURSIVE rests (deck_id, rest) AS (
    SELECT id, folded_name FROM decks WHERE is_public
    UNION ALL SELECT deck_id, substr(rest, 2) FROM rests WHERE rest <> ''
)
INSERT INTO deck_name_suffixes (deck_id, suffix)
SELECT DISTINCT deck_id, substr(rest, 1, 8) FROM rests WHERE substr(rest, 1, 1) NOT IN ('', ' ');
