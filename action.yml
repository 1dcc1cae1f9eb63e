name: sitdoc
description: Check docstrings, or write the missing ones with a model that runs on the runner.
branding:
  icon: book-open
  color: blue

inputs:
  mode:
    description: "`check`, `annotate` or `docs`."
    default: check
  paths:
    description: Files and folders, one a line.
    default: .
  changed-only:
    description: With `false`, `check` and `annotate` cover unchanged definitions too.
    default: "true"
  base:
    description: The branch, tag or commit to compare with, in place of the event's own.
    default: ""
  args:
    description: More options for sitdoc, quoted as in a shell. Nothing in them is expanded.
    default: ""
  model:
    description: The checkpoint that writes, in place of the project's setting.
    default: ""
  out:
    description: The folder that `docs` writes to.
    default: docs
  working-directory:
    description: The folder that `paths` and `out` start from.
    default: .
  artifact-name:
    description: The name to upload the patch under, in place of `sitdoc-MODE`.
    default: ""
  torch-index:
    description: The package index that holds the CPU build of torch.
    default: https://download.pytorch.org/whl/cpu

outputs:
  changed:
    description: "`true` if `annotate` or `docs` changed a file, else `false`."
    value: ${{ steps.run.outputs.changed }}
  patch:
    description: The path of the patch, if a file changed.
    value: ${{ steps.run.outputs.patch }}
  base:
    description: The commit that was compared with; empty if everything was covered.
    value: ${{ steps.base.outputs.commit }}

# Inputs reach the scripts only through the environment. With -E, a PYTHONPATH that points into the
# checkout cannot make them import its code.
runs:
  using: composite
  steps:
    - name: Set up Python
      id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install sitdoc
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_TORCH_INDEX: ${{ inputs.torch-index }}
      run: |
        "$PYTHON" -E -X utf8 "$GITHUB_ACTION_PATH/action/install.py"

    - name: Find the base
      id: base
      if: inputs.mode != 'docs'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CHANGED_ONLY: ${{ inputs.changed-only }}
      run: |
        "$PYTHON" -E -X utf8 "$GITHUB_ACTION_PATH/action/base.py"

    - name: Name the model
      id: model
      if: steps.install.outputs.needs-model == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        HF_HUB_CACHE: ${{ steps.install.outputs.models }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_PATHS: ${{ inputs.paths }}
      run: |
        "$PYTHON" -E -X utf8 "$GITHUB_ACTION_PATH/action/model.py"

    - name: Restore the model
      id: cache
      if: steps.install.outputs.needs-model == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.install.outputs.models }}
        key: ${{ steps.model.outputs.key }}

    - name: Fetch the model
      if: steps.model.outputs.shared == 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        HF_HUB_CACHE: ${{ steps.install.outputs.models }}
        MODEL: ${{ steps.model.outputs.name }}
      run: |
        "$PYTHON" -I -m sitdoc fetch --model="$MODEL"

    - name: Save the model
      if: steps.model.outputs.shared == 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.install.outputs.models }}
        key: ${{ steps.model.outputs.key }}

    - name: Run sitdoc
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        HF_HUB_CACHE: ${{ steps.install.outputs.models }}
        SINCE: ${{ steps.base.outputs.commit }}
        MODEL: ${{ steps.model.outputs.name }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_OUT: ${{ inputs.out }}
      run: |
        "$PYTHON" -E -X utf8 "$GITHUB_ACTION_PATH/action/run.py"

    - name: Upload the patch
      # Also after a failure: one unreadable file does not undo the others' docs.
      if: ${{ !cancelled() && steps.run.outputs.changed == 'true' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name || format('sitdoc-{0}', inputs.mode) }}
        path: ${{ steps.run.outputs.patch }}
