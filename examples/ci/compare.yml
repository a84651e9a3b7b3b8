# Save as .github/workflows/jitterbit-compare.yml
name: What this change does
on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  compare:
    runs-on: ubuntu-latest
    env:
      # pytest-jitterbit isn't on PyPI. Give the path of a checkout, or git+<URL of your copy>.
      PYTEST_JITTERBIT: ./vendor/pytest-jitterbit
      EXPORT: Orders.jpk
    steps:
      - uses: actions/checkout@v4
        with:
          # The checkout is the merge, and its first parent is the branch that the request goes into.
          fetch-depth: 2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$PYTEST_JITTERBIT"
      # A difference exits with 1. It is for the reviewer to judge, so only other errors fail the job.
      - run: pytest --jitterbit-project="$EXPORT" --jitterbit-compare="HEAD^:$EXPORT" --jitterbit-summary=changes.md || [ $? = 1 ]
      - run: gh pr comment "$NUMBER" --body-file changes.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
