# Checks each push against the student copy of the handout.
# Set the organisation's variable HORNBOOK_REPOSITORY to the address of Hornbook's git repository.
name: Check

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/hornbook
          key: hornbook-${{ runner.os }}
      - if: steps.cache.outputs.cache-hit != 'true'
        env:
          REPOSITORY: ${{ vars.HORNBOOK_REPOSITORY }}
        run: rustup update stable && cargo +stable install --locked --git "$REPOSITORY"
      # Saved now, since a job that fails saves no cache, and a first push seldom passes.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/hornbook
          key: hornbook-${{ runner.os }}
      - name: Check the handout's queries
        run: hornbook --check handout.txt .
