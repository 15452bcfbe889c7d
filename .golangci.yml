version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gochecknoglobals
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: # closing what was only read
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (io/fs.File).Close
        - (github.com/spf13/afero.File).Close
        - (*net/http.Server).Close
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [gochecknoglobals] # a test flag has no other place to live
        path: _test\.go
        text: update is a global variable
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
