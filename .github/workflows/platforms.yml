name: Platforms

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip wheel --no-deps --wheel-dir dist .
      - run: pip install dist/*.whl --requirement tests/requirements.txt
      - run: pytest tests/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  c:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux, os: ubuntu-22.04, generator: Ninja, compiler: gcc }
          - { name: macos, os: macos-latest, generator: Ninja, compiler: clang }
          - { name: windows-msvc, os: windows-latest, generator: "", compiler: cl }
          - { name: windows-mingw, os: windows-latest, generator: Ninja, compiler: gcc }
    runs-on: ${{ matrix.os }}
    env:
      CC: ${{ matrix.compiler }}
      CMAKE_GENERATOR: ${{ matrix.generator }}
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v4
      - if: matrix.name == 'windows-mingw'
        run: rustup target add x86_64-pc-windows-gnu
      - name: Build the archive
        run: |
          cmake -B build
          cmake --build build --config Release
          cmake --install build --config Release --prefix prefix
          cargo build --release --locked
          mkdir -p prefix/bin
          cp target/release/pcgm prefix/bin
          tar -czf pcgm-${{ matrix.name }}.tar.gz -C prefix .
      - name: Test it
        run: |
          cmake -S tests/platforms -B programs -DCMAKE_PREFIX_PATH="$GITHUB_WORKSPACE/prefix" \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=.
          cmake --build programs --config Release
          cp prefix/bin/* programs
          cd programs && ../tests/platforms/agree
      - uses: actions/upload-artifact@v4
        with:
          name: c-${{ matrix.name }}
          path: pcgm-*.tar.gz

  mex:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Windows'
        run: rustup target add x86_64-pc-windows-gnu
      - uses: matlab-actions/setup-matlab@v2
      - uses: matlab-actions/run-command@v2
        with:
          command: >-
            addpath('bindings/matlab', 'tests/matlab'); pcgm_build;
            check_classes; check_bad_input; check_solver
      - uses: actions/upload-artifact@v4
        with:
          name: matlab-${{ matrix.os }}
          path: bindings/matlab
