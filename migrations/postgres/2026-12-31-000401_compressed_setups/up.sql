-- Whether `setup` is compressed.
ALTER TABLE game_tables ADD COLUMN is_compressed BOOLEAN NOT NULL DEFAULT FALSE;
