# Keeps the map: afresh each night, and updated after each merge. It also gathers the histories of
# pull requests. It passes even if tests fail, so keep your usual check of the main branch.
name: testsift map

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: testsift-map

jobs:
  record:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: ci/setup # Replace this with whatever your tests need.
      - uses: YOUR_ORG/testsift@YOUR_REF
        with:
          command: record
          arguments: ${{ github.event_name == 'push' && '--update' || '' }}
