-- JSON: a printing's own attributes, picture and rulings. With null it takes the picture on the card's face.
ALTER TABLE printings ADD COLUMN details TEXT;

-- `released_on` is a day, as 2027-03-01. `release_version` is the layer's version when that last changed.
ALTER TABLE sets ADD COLUMN released_on TEXT;
ALTER TABLE sets ADD COLUMN release_version BIGINT NOT NULL DEFAULT 0;
