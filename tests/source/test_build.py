"""The tests must not make cargo compile the library a second time."""

from tools import ROOT, run


def crates(kinds):
    command = ["cargo", "tree", "--locked", "--prefix=none", "--no-dedupe", "--format={p} {f}"]
    return set(run(*command, f"--edges={kinds},no-proc-macro", cwd=ROOT).splitlines())


def test_the_tests_turn_on_no_further_feature_of_a_dependency():
    assert crates("normal") - crates("normal,dev") == set()
