# From the root of the module:
#   docker build -f deploy/Dockerfile -t bot .
#   docker run --env-file .env -v bot-data:/bot/data --stop-timeout 45 bot

FROM golang:1.26 AS build
ARG PACKAGE=./bot
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -tags timetzdata -o /out/bot "$PACKAGE" \
    && mkdir -p /writable/bot/data /writable/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bot /usr/local/bin/bot
COPY --from=build --chown=65532:65532 /writable/ /
USER 65532:65532
# Mount bot.toml and locales/ here.
WORKDIR /bot
VOLUME /bot/data
ENTRYPOINT ["/usr/local/bin/bot"]
CMD ["run"]
