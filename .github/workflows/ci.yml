name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Let bubblewrap make user namespaces on this runner
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
  # These two jobs have never been run. Neither system has the sandbox, so they test grading from
  # records, and `progress`.
  grading-without-a-sandbox:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -c constraints.txt -e ".[test]"
      - name: The plain command grades the example class, and runs nothing
        run: |
          covcourse example class
          covcourse grade class/submissions --out results --gradebook class/gradebook.csv | tee said
          grep "No student's code is run" said
          grep '"Example, Ana",101,A,20.00' results/gradebook.csv
      - name: The tests that need neither bubblewrap nor Chromium
        env:
          COVCOURSE_NO_SKIPS: "1"
        run: >-
          python -m pytest tests/grading
          --ignore tests/grading/test_running.py --ignore tests/grading/test_sandbox.py
          -k "not (broken_sandbox or the_run_uses or phone or jupyterlab)"
