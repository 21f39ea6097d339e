name: yaad check
description: Review a change by what the project remembers in .yaad/shared.

inputs:
  diff:
    description: A range of commits. By default, the pull request or what was pushed.
    required: false

outputs:
  markdown:
    description: A file with the findings, for a comment on the pull request.
    value: ${{ steps.check.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/yaad"
        bin="$RUNNER_TEMP/yaad/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/yaad/Scripts"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "yaad=$bin/yaad" >> "$GITHUB_OUTPUT"

    - id: check
      shell: bash
      env:
        YAAD: ${{ steps.install.outputs.yaad }}
        RANGE: ${{ inputs.diff }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: |
        if [ -z "$RANGE" ]; then
          # The commit itself names its parents, even where a shallow clone lacks them.
          parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
          # A pull request is checked out as a merge into its base. A new branch has no `before`.
          if [[ -z "${BASE//0/}" || ("$GITHUB_REF" == refs/pull/*/merge && "$(git rev-parse HEAD)" == "$GITHUB_SHA") ]]; then
            BASE=${parents%%$'\n'*}
          fi
          BASE=${BASE:-HEAD}
          if ! git cat-file -e "$BASE" 2> /dev/null; then
            depth=()
            [ "$(git rev-parse --is-shallow-repository)" = false ] || depth=(--depth=1)
            git fetch --quiet --no-tags "${depth[@]}" origin "$BASE"
          fi
          RANGE="$BASE...HEAD"
          [[ "$parents" != *"$BASE"* ]] || RANGE="$BASE..HEAD"
        fi
        markdown="$RUNNER_TEMP/yaad-check.md"
        echo "markdown=$markdown" >> "$GITHUB_OUTPUT"
        "$YAAD" check --diff="$RANGE" --format markdown 2> /dev/null | tee "$markdown" >> "$GITHUB_STEP_SUMMARY" || true
        "$YAAD" check --diff="$RANGE" --format github
