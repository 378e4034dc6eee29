"""C++, with CMake, CTest, GoogleTest and gcov."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

import pytest

from harness import Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract

pytestmark = pytest.mark.all_runners

ADD = "checks::Calc.Add"
CLAMP = "checks::Calc.Clamp"
DEATH = "checks::Calc.Dies"
FOLDED = "checks::Calc.Folded"
RATE = "rate::rate"
SCRIPT = "ctest::script"


class TestCtest(RunnerContract):
    files: ClassVar[Mapping[str, str]] = {
        "CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(demo CXX)
enable_testing()
find_package(GTest REQUIRED)
add_library(calc calc.cpp limits.cpp)
add_executable(checks checks.cpp)
target_link_libraries(checks calc GTest::gtest_main)
gtest_discover_tests(checks)
add_executable(cli cli.cpp)
target_link_libraries(cli calc)
add_test(NAME script COMMAND sh -c "./cli")
add_executable(rate rate.cpp)
configure_file(rate.txt rate.txt COPYONLY)
add_test(NAME rate COMMAND rate)
""",
        "calc.h": """extern const int top;
int add(int a, int b);
int clamp(int a);
void require(bool fine);

constexpr int twice(int a) {
  return a * 2;
}
""",
        "limits.cpp": '#include "calc.h"\nconst int top = 10;\n',
        "calc.cpp": """#include "calc.h"

int add(int a, int b) {
  return a + b;
}

int clamp(int a) {
  return a < top ? a : top;
}

void require(bool fine) {
  if (!fine) __builtin_abort();
}
""",
        "cli.cpp": '#include "calc.h"\nint main() { return add(2, 3) != 5; }\n',
        "rate.txt": "7",
        "rate.cpp": """#include <cstdio>
int main() { return std::fgetc(std::fopen("rate.txt", "r")) != '7'; }
""",
        "checks.cpp": """#include <gtest/gtest.h>
#include "calc.h"

TEST(Calc, Add) {
  EXPECT_EQ(add(twice(std::rand() % 1), 3), 3);
}

TEST(Calc, Clamp) {
  EXPECT_EQ(clamp(99), 10);
}

TEST(Calc, Folded) {
  constexpr int four = twice(2);
  EXPECT_EQ(four, 4);
}

TEST(Calc, Dies) {
  EXPECT_DEATH(require(false), "");
}
""",
    }
    faults: ClassVar[Mapping[str, Fault]] = {
        "body": Fault("calc.cpp", "a + b", "a - b", [ADD, SCRIPT], [CLAMP, RATE]),
        "constant": Fault("limits.cpp", "10", "11", [CLAMP], [RATE]),
        "data": Fault("rate.txt", "7", "8", [RATE]),
        "deletion": Fault("limits.cpp", breaks=[CLAMP]),
    }

    @pytest.mark.parametrize(
        "fault",
        [
            Fault("calc.h", "a * 2", "a * 3", [FOLDED], [RATE]),
            Fault("calc.cpp", "(!fine)", "(fine)", [DEATH], [RATE]),
            Fault(
                "checks.cpp", "\nTEST(Calc, Dies)", "\nTEST(A, B) { FAIL(); }\n\nTEST(Calc, Dies)"
            ),
        ],
        ids=["constexpr function", "death test", "new test"],
    )
    def test_what_counters_miss_turns_the_run_red(self, recorded: Repo, fault: Fault) -> None:
        fault.apply(recorded)
        recorded.expect_runs(fault.breaks, fault.spares)
        assert recorded.testsift("run").code == TESTS_FAILED

    def test_the_printed_arguments_run_the_selection(self, recorded: Repo) -> None:
        recorded.edit("calc.cpp", "a + b", "b + a")
        ctest = "ctest --test-dir .testsift/build/ctest-record-*"
        result = recorded.sh(f"$TESTSIFT select --format ctest | xargs -r {ctest}")
        assert "0 tests failed out of 3" in result.out, str(result)
