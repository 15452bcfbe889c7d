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
    - lll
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
        - (*os.Root).Close
        - (*github.com/ncruces/go-sqlite3.Conn).Close
        - (*github.com/ncruces/go-sqlite3.Stmt).Close
    lll:
      line-length: 120
      tab-width: 1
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
formatters:
  enable:
    - gci
    - golines
  settings:
    gci:
      sections: [standard, default, localmodule]
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
      chain-split-dots: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
