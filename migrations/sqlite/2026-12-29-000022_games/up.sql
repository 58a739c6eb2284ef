-- The format of a table that is waiting, so that it is not deleted meanwhile.
ALTER TABLE games ADD COLUMN format_id TEXT;
UPDATE games SET format_id = (
    SELECT CASE WHEN json_valid(content) THEN content ->> '$.contest.format' END
    FROM game_tables WHERE game_id = games.id
) WHERE status = 'waiting';
CREATE INDEX games_by_format ON games (format_id) WHERE format_id IS NOT NULL;

-- The card revisions that a game pinned. Where it is null, they are those of the time when the game began.
ALTER TABLE game_tables ADD COLUMN cards TEXT;

ALTER TABLE deck_results ADD COLUMN by_owner BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE deck_results ADD COLUMN against_bot BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE deck_results SET
    by_owner = EXISTS (
        SELECT 1 FROM game_tables, decks
        WHERE game_tables.game_id = deck_results.game_id AND decks.id = deck_results.deck_id
        AND decks.owner_id = CASE WHEN json_valid(content) THEN content ->> ('$.places[' || deck_results.seat || '].holder.user') END
    ),
    against_bot = EXISTS (
        SELECT 1 FROM game_tables WHERE game_id = deck_results.game_id AND content LIKE '%"holder":{"bot":%'
    );
DROP INDEX deck_results_by_deck;
CREATE INDEX deck_results_by_deck ON deck_results (deck_id, revision, by_owner, against_bot, outcome, is_shared);
