name: closure-auditor gate
description: Blocks a change whose ticked tasks have no evidence, after running the project's checks again.
inputs:
  base:
    description: The ref to judge the change against. The default is a pull request's base branch, or a merge queue's base.
    default: ${{ github.event.merge_group.base_sha || github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  soft:
    description: '"true" blocks only on FAIL.'
    default: "false"
  sarif:
    description: A file to write a SARIF report to.
    default: ""
  page:
    description: '"true" uploads the page of the change, cut by task. It holds the changed code.'
    default: "true"
  working-directory:
    description: The project's folder.
    default: .
runs:
  using: composite
  steps:
    # The job's own Python may be too old for the auditor. It stays on PATH, for the project's checks.
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install the auditor
      shell: bash
      env:
        AUDITOR_PYTHON: ${{ steps.python.outputs.python-path }}
      # -I, because the current folder is the change under judgment, and could hold a venv.py or a pip.py.
      run: |
        "$AUDITOR_PYTHON" -I -m venv "$RUNNER_TEMP/auditor"
        "$RUNNER_TEMP/auditor/bin/python" -I -m pip install --quiet "${GITHUB_ACTION_PATH}[mcp]"
    - name: Gate
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        AUDITOR_BASE: ${{ inputs.base }}
        AUDITOR_SOFT: ${{ inputs.soft }}
        AUDITOR_SARIF: ${{ inputs.sarif }}
        AUDITOR_PAGE: ${{ inputs.page }}
      run: |
        flags=(--output "markdown=$GITHUB_STEP_SUMMARY" --output "github=$RUNNER_TEMP/auditor.annotations")
        if [ -n "$AUDITOR_BASE" ]; then flags+=(--base "$AUDITOR_BASE"); fi
        if [ -n "$AUDITOR_SARIF" ]; then flags+=(--output "sarif=$AUDITOR_SARIF"); fi
        if [ "$AUDITOR_SOFT" = true ]; then flags+=(--soft); fi
        if [ "$AUDITOR_PAGE" = true ]; then
          page="$RUNNER_TEMP/auditor-$RANDOM$RANDOM.html"  # the jobs of a matrix cannot share an artifact's name
          flags+=(--output "html=$page")
          echo "page=$page" >> "$GITHUB_OUTPUT"
        fi
        status=0
        "$RUNNER_TEMP/auditor/bin/auditor" gate "${flags[@]}" || status=$?
        grep -s '^::' "$RUNNER_TEMP/auditor.annotations" || true
        exit "$status"
    # A reviewer needs the page most when the gate blocks. A failed upload does not change the decision.
    - name: Upload the page
      id: upload
      if: always() && steps.gate.outputs.page
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.gate.outputs.page }}
        archive: false
        if-no-files-found: ignore
    - name: Link to the page
      if: always() && steps.upload.outputs.artifact-url
      shell: bash
      env:
        AUDITOR_PAGE_URL: ${{ steps.upload.outputs.artifact-url }}
      run: echo "[See the change, cut by task]($AUDITOR_PAGE_URL)" >> "$GITHUB_STEP_SUMMARY"
