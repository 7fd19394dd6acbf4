version: "2"

run:
  relative-path-mode: cfg
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (github.com/uptrace/bun.Tx).Rollback
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Revive checks naming and comments. Errors are read by people and may begin with "Discord" (ST1005).
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    usetesting:
      context-background: false # clean-ups run after t.Context() has ended
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,*testing.B,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming
          arguments: [[ID]] # ComponentId, ComponentIdGenerator and ComponentIdParser are spelt so

    # Imports run one way: bot, examples -> app, commands -> framework -> componentstore.
    depguard:
      rules:
        componentstore:
          files: ["${base-path}/componentstore/**", "${base-path}/migrations/**", "${base-path}/internal/**"]
          deny:
            - { pkg: github.com/disgoorg/disgo, desc: the store and what it stands on know nothing of disgo }
            - { pkg: go.uber.org/fx, desc: the store and what it stands on know nothing of fx }
            - { pkg: github.com/buttonwood-go/buttonwood/framework, desc: the store is usable without the framework }
        emulator:
          list-mode: lax
          files: ["${base-path}/framework/emulator/**", "!$test"]
          allow: [github.com/buttonwood-go/buttonwood/framework/emulator]
          deny:
            - { pkg: github.com/buttonwood-go/buttonwood, desc: the emulator shares no code with what it tests }
            - { pkg: github.com/disgoorg, desc: the emulator has its own wire types }
        library:
          files:
            - "${base-path}/framework/**"
            - "${base-path}/componentstore/**"
            - "${base-path}/migrations/**"
            - "${base-path}/internal/**"
            - "${base-path}/sharding/**"
            - "!$test"
          deny:
            - { pkg: github.com/buttonwood-go/buttonwood/commands, desc: plugins import the framework and never the reverse }
            - { pkg: github.com/buttonwood-go/buttonwood/examples, desc: examples import the framework and never the reverse }
        below-app:
          files: ["${base-path}/framework/**", "${base-path}/commands/**", "${base-path}/sharding/**", "!${base-path}/framework/app/**", "!$test"]
          deny:
            - { pkg: github.com/buttonwood-go/buttonwood/framework/app, desc: only a bot's main package imports app }
        plugins:
          files: ["${base-path}/commands/**", "${base-path}/examples/**", "${base-path}/bot/**", "!$test"]
          deny:
            - { pkg: github.com/buttonwood-go/buttonwood/internal, desc: bots and plugins use only what any other module can }
            - { pkg: github.com/buttonwood-go/buttonwood/framework/internal, desc: bots and plugins use only what any other module can }
        jobs:
          files: ["${base-path}/framework/jobs/**", "!$test"]
          deny:
            - { pkg: github.com/buttonwood-go/buttonwood/internal, desc: any other module can do all that jobs does }
            - { pkg: github.com/buttonwood-go/buttonwood/framework/internal, desc: any other module can do all that jobs does }
        river:
          files:
            - "${base-path}/framework/**"
            - "${base-path}/componentstore/**"
            - "${base-path}/migrations/**"
            - "${base-path}/internal/**"
            - "${base-path}/sharding/**"
            - "!${base-path}/framework/jobs/**"
            - "!$test"
          deny:
            - { pkg: github.com/riverqueue, desc: only bots that use jobs link River }
            - { pkg: github.com/buttonwood-go/buttonwood/framework/jobs, desc: only bots that use jobs link River }
