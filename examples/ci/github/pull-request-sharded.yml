# Tests a pull request in as many jobs as its tests need. Make `tests` the required check.
name: tests

on:
  pull_request:
  merge_group:

permissions:
  contents: read

env:
  # Everything runs until you set this repository variable to false.
  SHADOW: ${{ vars.TESTSIFT_SHADOW || 'true' }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v6
      - id: plan
        uses: YOUR_ORG/testsift@YOUR_REF
        with:
          command: plan
          shadow: ${{ env.SHADOW }}
          job-seconds: ${{ vars.TESTSIFT_JOB_SECONDS || 300 }}
          max-jobs: ${{ vars.TESTSIFT_MAX_JOBS || 16 }}

  shard:
    name: shard ${{ matrix.name }}
    needs: plan
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v6
      - run: ci/setup # Replace this with whatever your tests need.
      - uses: YOUR_ORG/testsift@YOUR_REF
        with:
          shard: ${{ matrix.shard }}
          shadow: ${{ env.SHADOW }}
          fallback: ci/test # Replace this with your usual test command.

  # A skipped job would count as a pass, so this one always runs.
  tests:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: YOUR_ORG/testsift@YOUR_REF
        with:
          command: collect
      - run: test "$RESULT" = success
        env:
          RESULT: ${{ needs.shard.result }}
