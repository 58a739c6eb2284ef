-- Without these, listing the games of a system that is seldom played reads every public game.
CREATE INDEX games_by_system ON games (is_public, system_id, created_at, id);
CREATE INDEX games_by_system_and_status ON games (is_public, system_id, status, created_at, id);
