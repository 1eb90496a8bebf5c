-- From format 1 to format 2.

-- 0 where there was nothing to measure, which a verdict does not hold against the subject.
ALTER TABLE observations ADD COLUMN applies INTEGER NOT NULL DEFAULT 1;
