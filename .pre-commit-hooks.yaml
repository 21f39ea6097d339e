- id: yaad-check
  name: yaad check
  description: Review what is staged by what the project remembers.
  entry: yaad check --staged
  language: python
  pass_filenames: false
  always_run: true # a commit that only deletes can refute too
  verbose: true # or its warnings would never be seen
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
