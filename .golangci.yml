version: "2"

run:
  tests: true
  build-tags: [man]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    # These rules keep the layers of docs/architecture.md apart.
    depguard:
      rules:
        generic-code:
          list-mode: lax
          files:
            - "**/internal/review/**"
            - "**/internal/engine/output/**"
            - "**/internal/engine/watch/**"
            - "**/internal/domain/*.go"
            - "!$test"
          deny:
            - {pkg: yisp/internal/domain/, desc: use the interfaces of package domain}
        engine:
          list-mode: lax
          files: ["**/internal/engine/*.go", "!**/internal/engine/domains.go", "!$test"]
          deny:
            - {pkg: yisp/internal/domain/, desc: only domains.go may import a domain}
        below-the-domains:
          list-mode: lax
          files:
            - "**/eval/**"
            - "**/loader/**"
            - "**/value/**"
            - "**/internal/align/**"
            - "**/internal/concat/**"
            - "**/internal/diag/**"
            - "**/internal/fieldpath/**"
            - "**/internal/format/**"
            - "**/internal/limit/**"
            - "**/internal/patch/**"
            - "**/internal/provenance/**"
            - "**/internal/schema/**"
            - "**/internal/traverse/**"
            - "**/internal/vfs/**"
            - "!$test"
          deny:
            - {pkg: yisp/internal/domain, desc: "this code is independent of backends: use a small interface"}
            - {pkg: yisp/builtins, desc: the library is passed to the evaluator}
            - {pkg: yisp/internal/review, desc: that is a higher layer}
            - {pkg: yisp/internal/editor, desc: that is a higher layer}
            - {pkg: yisp/internal/engine, desc: that is a higher layer}
        domains-and-builtins:
          list-mode: lax
          files: ["**/internal/domain/**", "**/builtins/**", "!$test"]
          deny:
            - {pkg: yisp/internal/review, desc: that is a higher layer}
            - {pkg: yisp/internal/editor, desc: that is a higher layer}
            - {pkg: yisp/internal/engine, desc: that is a higher layer}
        command:
          list-mode: lax
          files: ["**/cmd/**", "!$test"]
          deny:
            - {pkg: yisp/, desc: the command line uses only the public API}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, os.Remove, os.RemoveAll]
    lll:
      line-length: 120
      tab-width: 4
    # misspell has no locale, so it accepts both UK and US spelling.
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: bool-literal-in-expr
        - name: constant-logical-expr
        - name: context-as-argument
          arguments: [{allow-types-before: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: duplicated-imports
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: identical-branches
        - name: increment-decrement
        - name: indent-error-flow
          arguments: [preserve-scope]
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: redefines-builtin-id
        - name: superfluous-else
          arguments: [preserve-scope]
        - name: unconditional-recursion
        - name: unreachable-code
        - name: use-any
        - name: var-declaration
        - name: waitgroup-by-value
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `.*Close` is not checked'
      # These change or record a diag.Error, and return it only so that calls can be chained.
      - linters: [errcheck]
        text: 'Error return value of `.*\.(Hint|Suggest|AddRelated)` is not checked'
      - linters: [errcheck]
        path: ^(eval|internal/schema)/
        text: 'Error return value of `[rc]\.reportf?` is not checked'
      - linters: [errcheck]
        path: ^internal/domain/kube/rules/
        text: 'Error return value of `.*\.reportViolation` is not checked'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
