# Tests a pull request in one job.
name: tests

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: ci/setup # Replace this with whatever your tests need.
      - uses: YOUR_ORG/testsift@YOUR_REF
        with:
          # Everything runs until you set this repository variable to false.
          shadow: ${{ vars.TESTSIFT_SHADOW || 'true' }}
          fallback: ci/test # Replace this with your usual test command.
