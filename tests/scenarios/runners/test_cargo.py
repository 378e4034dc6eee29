"""Rust, with Cargo and nextest."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

import pytest

from harness import Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract

pytestmark = pytest.mark.all_runners

OPS = "calc/src/ops.rs"

ADD = "calc/src/lib.rs::ops::tests::adds"
CLAMP = "calc/src/lib.rs::ops::tests::clamps"
CLI = "app/tests/api.rs::cli"
RATE = "app/tests/api.rs::rate"
FOLDED = "app/tests/api.rs::folded"
DOCTESTS = "calc/src/lib.rs::(doctests)"


def manifest(name: str) -> str:
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'


class TestCargo(RunnerContract):
    files: ClassVar[Mapping[str, str]] = {
        ".gitignore": "/target\n/Cargo.lock\n",
        "Cargo.toml": '[workspace]\nmembers = ["app", "calc"]\nresolver = "2"\n',
        "calc/Cargo.toml": manifest("calc"),
        "calc/src/limits.rs": "pub const TOP: i32 = 10;\n",
        "calc/src/lib.rs": "mod limits;\nmod ops;\npub use ops::*;\n",
        OPS: """use crate::limits;

pub fn add(a: i32, b: i32) -> i32 {
    a + b
}

pub fn clamp(a: i32) -> i32 {
    a.min(limits::TOP)
}

pub const fn twice(a: i32) -> i32 {
    a * 2
}

/// ```
/// assert_eq!(calc::negate(1), -1);
/// ```
pub fn negate(a: i32) -> i32 {
    0 - a
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(super::add(1, 2), 3);
    }

    #[test]
    fn clamps() {
        assert_eq!(super::clamp(99), 10);
    }
}
""",
        "app/Cargo.toml": manifest("app") + '[dependencies]\ncalc = { path = "../calc" }\n',
        "app/rate.txt": "7",
        "app/mode.txt": "fast",
        "app/build.rs": """fn main() {
    println!("cargo:rerun-if-changed=mode.txt");
    println!("cargo:rustc-env=MODE={}", std::fs::read_to_string("mode.txt").unwrap());
}
""",
        "app/src/main.rs": 'fn main() {\n    print!("{} {}", calc::add(2, 3), env!("MODE"));\n}\n',
        "app/tests/api.rs": """const FOUR: i32 = calc::twice(2);

#[test]
fn cli() {
    let run = std::process::Command::new(env!("CARGO_BIN_EXE_app")).output();
    assert_eq!(run.unwrap().stdout, b"5 fast");
}

#[test]
fn rate() {
    assert_eq!(std::fs::read_to_string("rate.txt").unwrap(), "7");
}

#[test]
fn folded() {
    assert_eq!(FOUR, 4);
}
""",
    }
    faults: ClassVar[Mapping[str, Fault]] = {
        "body": Fault(OPS, "a + b", "a - b", [ADD, CLI], [CLAMP, RATE]),
        "constant": Fault("calc/src/limits.rs", "10", "11", [CLAMP]),
        "data": Fault("app/rate.txt", "7", "8", [RATE], [ADD]),
        "deletion": Fault("calc/src/limits.rs", breaks=[CLAMP]),
    }

    @pytest.mark.parametrize(
        "fault",
        [
            Fault(OPS, "0 - a", "0 + a", [DOCTESTS]),
            Fault(OPS, "negate(1), -1", "negate(1), 1", [DOCTESTS]),
            Fault(OPS, "a * 2", "a * 3", [FOLDED]),
            Fault("app/mode.txt", "fast", "slow", [CLI], [ADD]),
            Fault(OPS, "    #[test]", "#[test]\nfn new() { panic!() }\n#[test]"),
        ],
        ids=["body of a doctest's subject", "doctest", "const fn", "build input", "new test"],
    )
    def test_what_counters_miss_turns_the_run_red(self, recorded: Repo, fault: Fault) -> None:
        fault.apply(recorded)
        recorded.expect_runs(fault.breaks, fault.spares)
        assert recorded.testsift("run").code == TESTS_FAILED

    def test_the_printed_arguments_run_the_selection(self, recorded: Repo) -> None:
        recorded.edit(OPS, "a + b", "b + a")
        result = recorded.sh("$TESTSIFT select --format nextest | xargs -r cargo nextest run")
        assert "2 tests run" in result.err, str(result)
