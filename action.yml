name: recipelint
description: Lint Spack and conda recipes, and fail a pull request only on what it brings in.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Feedstocks, recipes or Spack repositories, one path or pattern a line. By default, the workspace.
    default: ""
  built:
    description: What the recipe built, one path or pattern a line.
    default: ""
  prefixes:
    description: Where its dependencies are installed, one path a line.
    default: ""
  previous:
    description: The last release's packages or prefixes, one path or pattern a line.
    default: ""
  logs:
    description: Build logs, one path or pattern a line.
    default: ""
  source:
    description: The upstream source, or a tarball of it.
    default: ""
  variant:
    description: Only the conda variants whose names match this pattern.
    default: ""
  variant-configs:
    description: A channel's pinning, for recipes with no .ci_support, one path a line.
    default: ""
  spack-repos:
    description: The repositories that a Spack site repository builds on, one path a line.
    default: ""
  base:
    description: Report only what is new since this commit. `auto` is the base of a pull request or merge group, and `none` reports everything.
    default: auto
  fail-on:
    description: The mildest finding that fails the step, `error`, `warning` or `note`. By default, as in the settings.
    default: ""
  strict:
    description: Also fail on undecided checks.
    default: "false"
  show-notes:
    description: List notes, not only count them.
    default: "false"
  config:
    description: A settings file, in place of the nearest one.
    default: ""
  sarif:
    description: Also write the report to this file, as SARIF.
    default: ""

outputs:
  errors:
    description: The number of errors.
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes.
    value: ${{ steps.lint.outputs.notes }}
  undecided:
    description: The number of undecided checks.
    value: ${{ steps.lint.outputs.undecided }}
  exit-code:
    description: 0 if the run passed, 1 if findings failed it, 2 if an input could not be read.
    value: ${{ steps.lint.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    # With -I, Python imports nothing from the working directory, which holds the pull request.
    - name: Install recipelint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container this Python does not find its own libraries otherwise.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        cd "$RUNNER_TEMP"
        "$PYTHON" -I -m venv recipelint-venv
        recipelint-venv/bin/python -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: lint
      name: Lint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BUILT: ${{ inputs.built }}
        INPUT_PREFIXES: ${{ inputs.prefixes }}
        INPUT_PREVIOUS: ${{ inputs.previous }}
        INPUT_LOGS: ${{ inputs.logs }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_VARIANT_CONFIGS: ${{ inputs.variant-configs }}
        INPUT_SPACK_REPOS: ${{ inputs.spack-repos }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SHOW_NOTES: ${{ inputs.show-notes }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$RUNNER_TEMP/recipelint-venv/bin/python" -I -m recipelint.cli.action
