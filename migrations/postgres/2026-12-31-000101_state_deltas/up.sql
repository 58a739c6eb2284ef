-- How many versions back the keyframe lies that `state` is compressed against: 0 for a keyframe itself, and null
-- where `state` is not compressed.
ALTER TABLE game_steps ADD COLUMN keyframe_distance INTEGER;
