name: testsift
description: Runs the tests that a change can break, and keeps the map and the run history.

inputs:
  command:
    description: run, plan, collect, select, record or build.
    default: run
  arguments:
    description: More arguments for run, record or build, one a line.
  base:
    description: The branch or full commit id to compare with.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.repository.default_branch }}
  suite:
    description: The one suite to work on.
  shadow:
    description: For plan and run. Run everything, and record what the selection would have missed.
    default: "false"
  shard:
    description: For run. The `shard` of an entry in plan's matrix.
  fallback:
    description: For run. Shell commands that run every test, if testsift cannot.
  job-seconds:
    description: For plan. The test time to give each job.
    default: "300"
  max-jobs:
    description: For plan. The most jobs to ask for.
    default: "16"
  format:
    description: For select. The format of the list.
    default: plain
  working-directory:
    description: A folder of the checkout.
    default: .
  name:
    description: Starts the names of caches and artifacts. Give each platform or project its own.
    default: testsift
  binary:
    description: A testsift program or tarball to use, instead of one built from this action's source.
  token:
    description: For record and build. Reads the histories of pull requests, with `actions` access.
    default: ${{ github.token }}

outputs:
  decision:
    description: "`all` to run everything, `subset` to run the list, or `none`."
    value: ${{ steps.decide.outputs.decision || 'all' }}
  list:
    description: The file that holds the selection, one a line. Pass it to `xargs -r`.
    value: ${{ steps.decide.outputs.list }}
  matrix:
    description: From plan, for `strategy.matrix`. It has at least one entry.
    value: >-
      ${{ steps.decide.outputs.matrix || '{"include":[{"name":"1/1","shard":"1/1"}]}' }}

# Only the step `work` can fail the job. If any other fails, it runs more tests.
# Inputs reach the scripts as variables, and are never part of a script's text.
runs:
  using: composite
  steps:
    - id: prepare
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/prepare"'
      env:
        SIFT_COMMAND: ${{ inputs.command }}
        SIFT_NAME: ${{ inputs.name }}
        SIFT_SHARD: ${{ inputs.shard }}

    - if: ${{ !inputs.binary }}
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/testsift
        key: ${{ steps.prepare.outputs.binary-key }}

    - id: install
      continue-on-error: true
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'
      env:
        SIFT_BINARY: ${{ inputs.binary }}

    - if: ${{ steps.install.outputs.built }}
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/testsift
        key: ${{ steps.prepare.outputs.binary-key }}

    - id: map
      if: ${{ steps.prepare.outputs.map-key }}
      continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.state }}/impact.db
        key: ${{ steps.prepare.outputs.map-key }}
        restore-keys: ${{ steps.prepare.outputs.other-map-keys }}

    - continue-on-error: true
      uses: actions/cache/restore@v5
      with:
        path: |
          ${{ steps.prepare.outputs.state }}/history.db
          ${{ steps.prepare.outputs.state }}/gathered
        key: ${{ steps.prepare.outputs.history-key }}

    - if: ${{ inputs.command == 'collect' }}
      continue-on-error: true
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ steps.prepare.outputs.name }}-shard-*
        path: ${{ steps.prepare.outputs.scratch }}/histories

    - if: ${{ inputs.command == 'record' || inputs.command == 'build' }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/gather"'
      env:
        SIFT_ARTIFACT: ${{ steps.prepare.outputs.name }}-history
        SIFT_SCRATCH: ${{ steps.prepare.outputs.scratch }}
        SIFT_TOKEN: ${{ inputs.token }}

    - id: decide
      if: ${{ inputs.command == 'run' || inputs.command == 'plan' || inputs.command == 'select' }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/decide"'
      env:
        SIFT_BASE: ${{ inputs.base }}
        SIFT_COMMAND: ${{ inputs.command }}
        SIFT_FORMAT: ${{ inputs.format }}
        SIFT_JOB_SECONDS: ${{ inputs.job-seconds }}
        SIFT_MAP_KEY: ${{ steps.map.outputs.cache-matched-key }}
        SIFT_MAX_JOBS: ${{ inputs.max-jobs }}
        SIFT_SCRATCH: ${{ steps.prepare.outputs.scratch }}
        SIFT_SHADOW: ${{ inputs.shadow }}
        SIFT_SHARD: ${{ inputs.shard }}
        SIFT_SUITE: ${{ inputs.suite }}

    - id: work
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/work"'
      env:
        SIFT_ARGUMENTS: ${{ inputs.arguments }}
        SIFT_COMMAND: ${{ inputs.command }}
        SIFT_FALLBACK: ${{ inputs.fallback }}
        SIFT_MAP: ${{ steps.decide.outputs.map }}
        SIFT_SHADOW: ${{ inputs.shadow }}
        SIFT_SHARD: ${{ inputs.shard }}
        SIFT_SINCE: ${{ steps.decide.outputs.since }}
        SIFT_SUITE: ${{ inputs.suite }}

    - if: ${{ steps.prepare.outputs.new-map-key }}
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.state }}/impact.db
        key: ${{ steps.prepare.outputs.new-map-key }}

    - id: conclude
      if: ${{ !cancelled() && steps.prepare.outputs.new-history-key }}
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/action/conclude"'
      env:
        SIFT_SCRATCH: ${{ steps.prepare.outputs.scratch }}

    - if: ${{ !cancelled() && steps.prepare.outputs.new-history-key }}
      continue-on-error: true
      uses: actions/cache/save@v5
      with:
        path: |
          ${{ steps.prepare.outputs.state }}/history.db
          ${{ steps.prepare.outputs.state }}/gathered
        key: ${{ steps.prepare.outputs.new-history-key }}

    - if: ${{ !cancelled() && steps.prepare.outputs.history-artifact }}
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.history-artifact }}
        path: ${{ steps.prepare.outputs.state }}/history.db
        include-hidden-files: true
        if-no-files-found: ignore
        overwrite: true
        retention-days: 7

    - if: ${{ !cancelled() && steps.conclude.outputs.report }}
      continue-on-error: true
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.prepare.outputs.name }}-report
        path: ${{ steps.conclude.outputs.report }}
        overwrite: true
        retention-days: 7
