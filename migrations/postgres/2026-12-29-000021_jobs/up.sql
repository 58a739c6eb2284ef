-- The one queue of background work. `due_at` is when any node may run a job. A node that runs one writes a
-- random `claim` and keeps `due_at` in the future, as a lease.
CREATE TABLE jobs (
    kind TEXT COLLATE "C" NOT NULL,
    payload TEXT COLLATE "C" NOT NULL,
    owner_id TEXT COLLATE "C",
    due_at BIGINT NOT NULL,
    claim INTEGER,
    PRIMARY KEY (kind, payload)
);
CREATE INDEX jobs_by_due ON jobs (kind, due_at);

-- A game was due for a bot or for a clock. Whichever job finds nothing to do ends at once.
INSERT INTO jobs (kind, payload, owner_id, due_at)
SELECT kinds.kind, '"' || games.id || '"', (SELECT min(user_id) FROM game_members WHERE game_id = games.id), games.due_at
FROM games, (SELECT 'move_bot' AS kind UNION ALL SELECT 'expire_clock') AS kinds
WHERE games.due_at IS NOT NULL;
DROP INDEX games_by_due;
ALTER TABLE games DROP COLUMN due_at;

INSERT INTO jobs (kind, payload, owner_id, due_at)
SELECT 'simulate', '"' || id || '"', owner_id, due_at FROM simulations WHERE due_at IS NOT NULL;
DROP INDEX simulations_by_due;
ALTER TABLE simulations DROP COLUMN due_at;

-- When each node last wrote, while any game's clock was running.
CREATE TABLE heartbeats (
    node TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    beat_at BIGINT NOT NULL
);

-- The gaps between heartbeats, which no clock counts. They may overlap.
CREATE TABLE outages (
    ended_at BIGINT NOT NULL,
    began_at BIGINT NOT NULL,
    PRIMARY KEY (ended_at, began_at)
);

-- The last step is the last sign of service before this upgrade.
INSERT INTO heartbeats (node, beat_at)
SELECT 'upgrade', beat_at FROM (
    SELECT max(game_steps.created_at) AS beat_at
    FROM games JOIN game_steps ON game_steps.game_id = games.id AND game_steps.version = games.version
) AS newest WHERE beat_at IS NOT NULL;
