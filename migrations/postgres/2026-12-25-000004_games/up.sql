-- Only what lists are filtered by and what a move changes, so that a move rewrites little.
-- `due_at` is when any node should look at the game, for a bot's move or a clock.
CREATE TABLE games (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    system_id TEXT COLLATE "C" NOT NULL,
    status TEXT NOT NULL,
    is_public BOOLEAN NOT NULL,
    has_open_seat BOOLEAN NOT NULL,
    rematch_of TEXT COLLATE "C",
    version INTEGER NOT NULL,
    due_at BIGINT,
    created_at BIGINT NOT NULL
);
CREATE INDEX games_by_age ON games (is_public, created_at, id);
CREATE INDEX games_by_status ON games (is_public, status, created_at, id);
CREATE INDEX games_by_rematch ON games (rematch_of) WHERE rematch_of IS NOT NULL;
CREATE INDEX games_by_due ON games (due_at) WHERE due_at IS NOT NULL;

-- The terms and the seats, and from the start of play the cards that the game has pinned.
CREATE TABLE game_tables (
    game_id TEXT COLLATE "C" NOT NULL PRIMARY KEY REFERENCES games (id) ON DELETE CASCADE,
    content TEXT NOT NULL,
    setup BYTEA
);

-- One row for each version of a game. The newest is the game as it stands.
CREATE TABLE game_steps (
    game_id TEXT COLLATE "C" NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    rules_revision INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    progress TEXT NOT NULL,
    action TEXT,
    draws TEXT NOT NULL,
    events TEXT NOT NULL,
    state BYTEA,
    PRIMARY KEY (game_id, version)
);

-- A game's creator, players and invited users. Two of the game's columns are repeated for the indexes.
CREATE TABLE game_members (
    game_id TEXT COLLATE "C" NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    user_id TEXT COLLATE "C" NOT NULL REFERENCES users (id),
    is_invited BOOLEAN NOT NULL,
    status TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (game_id, user_id)
);
CREATE INDEX game_members_by_age ON game_members (user_id, created_at, game_id);
CREATE INDEX game_members_by_status ON game_members (user_id, status, created_at, game_id);

-- How a deck fared in a finished game. The deck may since have been deleted.
CREATE TABLE deck_results (
    game_id TEXT COLLATE "C" NOT NULL REFERENCES games (id) ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    deck_id TEXT COLLATE "C" NOT NULL,
    revision INTEGER NOT NULL,
    is_shared BOOLEAN NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (game_id, seat)
);
CREATE INDEX deck_results_by_deck ON deck_results (deck_id, revision, outcome, is_shared);

-- `due_at` is when any node may play the next games. The node that is playing keeps it in the future.
CREATE TABLE simulations (
    id TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    owner_id TEXT COLLATE "C" NOT NULL REFERENCES users (id),
    status TEXT NOT NULL,
    played INTEGER NOT NULL,
    due_at BIGINT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    plan TEXT NOT NULL,
    tally TEXT NOT NULL,
    setup BYTEA NOT NULL
);
CREATE INDEX simulations_by_owner ON simulations (owner_id, created_at, id);
CREATE INDEX simulations_by_due ON simulations (due_at) WHERE due_at IS NOT NULL;
