# Save as .github/workflows/jitterbit.yml
name: Jitterbit tests
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      # pytest-jitterbit isn't on PyPI. Give the path of a checkout, or git+<URL of your copy>.
      PYTEST_JITTERBIT: ./vendor/pytest-jitterbit
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$PYTEST_JITTERBIT"
      # --jitterbit-strict fails a test on any hazard that it doesn't expect.
      - run: pytest tests --strict-markers --jitterbit-strict --jitterbit-cov-fail-under=80 --jitterbit-report=report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: jitterbit-report
          path: report.html
