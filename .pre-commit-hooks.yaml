- id: yisp-check
  name: yisp check
  description: Find syntax errors, unbound names, wrong argument counts and missing files.
  entry: yisp check
  language: golang
  files: (?i)\.(yisp|ya?ml|kyaml)$
  require_serial: true
