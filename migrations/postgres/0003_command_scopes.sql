-- Guilds that an application has registered commands in. Discord cannot list
-- them, and they must be cleared when their commands move elsewhere.
CREATE TABLE command_scopes (
    application_id BIGINT NOT NULL,
    guild_id       BIGINT NOT NULL,
    PRIMARY KEY (application_id, guild_id)
);
