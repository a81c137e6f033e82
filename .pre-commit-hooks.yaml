- id: auditor-audit
  name: auditor audit
  description: Refuses a commit while a claim is not verified. Runs no check.
  entry: auditor audit --strict
  language: python
  pass_filenames: false
  always_run: true
- id: auditor-gate
  name: auditor gate
  description: Runs the checks again before a push.
  entry: auditor gate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
