CREATE TABLE settings (
    name TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
);

-- The id is the username. A deleted account keeps its row, without a password, so that it is never reissued.
CREATE TABLE users (
    id TEXT NOT NULL PRIMARY KEY,
    password_hash TEXT,
    is_admin BOOLEAN NOT NULL,
    is_suspended BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL
);

-- One way in to an account: a password sign-in, a personal token or an app.
CREATE TABLE grants (
    id TEXT NOT NULL PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id),
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
);
CREATE INDEX grants_by_user ON grants (user_id, kind, created_at);

-- Refresh tokens and personal tokens, hashed. A spent one is kept so that its theft shows.
CREATE TABLE grant_secrets (
    hash TEXT NOT NULL PRIMARY KEY,
    grant_id TEXT NOT NULL REFERENCES grants (id) ON DELETE CASCADE,
    spent_at BIGINT
);
CREATE INDEX grant_secrets_by_grant ON grant_secrets (grant_id);

-- OAuth codes, hashed. A redeemed one names the grant that it opened, which ends if the code comes again.
CREATE TABLE authorization_codes (
    hash TEXT NOT NULL PRIMARY KEY,
    user_id TEXT NOT NULL REFERENCES users (id),
    client_id TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge TEXT NOT NULL,
    scopes TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    grant_id TEXT
);
CREATE INDEX authorization_codes_by_user ON authorization_codes (user_id);

CREATE TABLE idempotency_keys (
    user_id TEXT NOT NULL REFERENCES users (id),
    name TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    outcome TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (user_id, name)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);
