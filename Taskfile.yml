version: "3"

tasks:
  run:
    desc: Run the sample bot on Discord, with the settings in .env
    cmd: go run ./bot run {{.CLI_ARGS}}

  playground:
    desc: Try the sample bot in a browser, with no token
    cmd: go run ./bot playground {{.CLI_ARGS}}

  test:
    desc: Run the tests
    cmd: go test ./... {{.CLI_ARGS}}

  e2e:
    desc: Test the whole product, with real processes and a browser
    dir: e2e
    cmd: go test ./... {{.CLI_ARGS}}

  lint:
    desc: Lint every module with the pinned golangci-lint, installing it if need be
    cmd: bash .ci/run lint

  bench:
    desc: Compare Buttonwood with other frameworks
    dir: bench
    cmd: go run . {{.CLI_ARGS}}
