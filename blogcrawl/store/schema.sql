-- `posts` is narrow, so that filters and counts never touch the bodies.
CREATE TABLE posts (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    url_key TEXT NOT NULL,
    site TEXT NOT NULL,
    published TEXT NOT NULL,  -- '' where unknown
    language TEXT,
    label TEXT,
    method TEXT,
    digest TEXT NOT NULL,  -- of what the blog wrote: no scores, labels or time of fetching
    model TEXT,  -- the fingerprint of the models that labelled it
    revision INTEGER NOT NULL UNIQUE  -- grows with every change to any post
);
CREATE INDEX posts_by_url ON posts (url_key);
CREATE INDEX posts_by_site ON posts (site, published, label, method, language);
CREATE INDEX posts_by_date ON posts (published, label, language);

CREATE TABLE removals (revision INTEGER PRIMARY KEY, row INTEGER NOT NULL);

CREATE TABLE bodies (
    row INTEGER PRIMARY KEY REFERENCES posts ON DELETE CASCADE,
    record TEXT NOT NULL,
    related_links TEXT NOT NULL
);

-- Several sites may list one post: a planet and its member, or a blog inside another.
CREATE TABLE listings (
    site TEXT NOT NULL,
    row INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    PRIMARY KEY (site, row)
) WITHOUT ROWID;
CREATE INDEX listings_by_post ON listings (row);

CREATE TABLE sites (
    key TEXT PRIMARY KEY,
    home TEXT NOT NULL,
    fate TEXT NOT NULL,
    reason TEXT,
    title TEXT,
    engine TEXT,
    feed TEXT,
    depth INTEGER,
    is_seed INTEGER NOT NULL,
    authority REAL,
    hub REAL,
    partial INTEGER NOT NULL,
    cap TEXT,
    problems TEXT NOT NULL,
    run TEXT
) WITHOUT ROWID;

CREATE TABLE edges (
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    PRIMARY KEY (source, target)
) WITHOUT ROWID;

-- JSON by name: the jobs' memories, and the crawl's progress.
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- One machine's frontier. It shares this file, and so its log, with the posts: even after a power
-- cut, no job is acknowledged whose posts are not there.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    arguments TEXT NOT NULL,
    seeds TEXT NOT NULL,
    stage INTEGER NOT NULL DEFAULT 0,
    phase TEXT NOT NULL DEFAULT 'starting',
    done INTEGER NOT NULL DEFAULT 0,
    remaining INTEGER NOT NULL DEFAULT 0,
    delivered INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE tasks (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    payload TEXT NOT NULL,
    leased INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tasks_by_lease ON tasks (leased);
CREATE TABLE results (kind TEXT, key TEXT, result TEXT NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE claims (id TEXT PRIMARY KEY, site TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE ledger (topic TEXT, key TEXT, entry TEXT NOT NULL, PRIMARY KEY (topic, key));
-- Tells the search index when the store beside it has been replaced by another.
INSERT INTO notes VALUES ('identity', json_quote(hex(randomblob(8))));
