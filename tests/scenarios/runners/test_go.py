"""Go, with the real toolchain."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import ClassVar

import pytest

from harness import Repo
from runners.contract import TESTS_FAILED, Fault, RunnerContract


def go_tests(package: str, *imports: str, top: str = "", **bodies: str) -> str:
    """A test file with these top-level tests."""
    lines = [f"package {package}", *(f'import "{name}"' for name in ("testing", *imports)), top]
    lines += [f"func {name}(t *testing.T) {{\n\t{body}\n}}" for name, body in bodies.items()]
    return "\n".join(lines) + "\n"


def check(condition: str) -> str:
    return f"if !({condition}) {{ t.Fatal() }}"


CALC = {
    "go.mod": "module example.com/demo\n\ngo 1.21\n",
    "limits/limits.go": "package limits\n\nconst Top = 10\n",
    "calc/calc.go": """package calc

import "example.com/demo/limits"

func Add(a, b int) int {
	return a + b
}

func Clamp(a int) int {
	return min(a, limits.Top)
}
""",
    "calc/calc_test.go": go_tests(
        "calc", TestAdd=check("Add(1, 2) == 3"), TestAddClamped=check("Clamp(99) == 10")
    ),
}

# File names are computed, so that only a recording can tie the files to their tests.
SHOP = CALC | {
    "calc/more_test.go": """package calc_test

import (
	"fmt"
	"testing"

	"example.com/demo/calc"
)

func ExampleAdd() {
	fmt.Println(calc.Add(2, 2))
	// Output: 4
}

func FuzzAdd(f *testing.F) {
	f.Add(1)
	f.Fuzz(func(t *testing.T, a int) { calc.Add(a, a) })
}
""",
    "rates/rate.txt": "7",
    "boot.txt": "ready",
    "rates/rates_test.go": go_tests(
        "rates",
        "os",
        TestRate='rate, _ := os.ReadFile("rate" + ".txt"); ' + check('string(rate) == "7"'),
        TestAdd="",
    ),
    "banner/banner.txt": "hello",
    "banner/banner.go": """package banner

import _ "embed"

//go:embed banner.txt
var Text string

func Close() int {
	return 0
}
""",
    "root_test.go": go_tests(
        "demo",
        "os",
        "example.com/demo/banner",
        top='var boot, _ = os.ReadFile("boot" + ".txt")\n'
        "func TestMain(m *testing.M) { os.Exit(m.Run() + banner.Close()) }",
        TestBanner=check('banner.Text == "hello" && string(boot) == "ready"'),
    ),
    "cmd/cli/main.go": """package main

import "example.com/demo/calc"

func main() {
	print(calc.Add(2, 3))
}
""",
    "e2e/e2e_test.go": go_tests(
        "e2e",
        "os/exec",
        TestCLI='out, _ := exec.Command("go", "run", "../cmd/cli").CombinedOutput(); '
        + check('string(out) == "5"'),
    ),
    "limits/slow_test.go": "//go:build slow\n\n" + go_tests("limits", TestSlow="t.Fatal()"),
    "tagged/tagged_test.go": "//go:build slow\n\n" + go_tests("tagged", TestSlow="t.Fatal()"),
}

ADD_TESTS = ("./calc::ExampleAdd", "./calc::FuzzAdd", "./calc::TestAdd", "./e2e::TestCLI")


class TestGo(RunnerContract):
    files = SHOP
    faults: ClassVar[Mapping[str, Fault]] = {
        "body": Fault(
            "calc/calc.go", "a + b", "a - b", ADD_TESTS, ["./calc::TestAddClamped", ".::TestBanner"]
        ),
        "constant": Fault(
            "limits/limits.go", "10", "11", ["./calc::TestAddClamped"], ["./rates::TestRate"]
        ),
        "data": Fault("rates/rate.txt", "7", "8", ["./rates::TestRate"], ADD_TESTS),
        "deletion": Fault("limits/limits.go", breaks=ADD_TESTS, spares=["./rates::TestRate"]),
    }

    def test_a_started_program_is_covered_by_function(self, recorded: Repo) -> None:
        recorded.edit("calc/calc.go", "min(", "max(")
        recorded.expect(["./calc::TestAddClamped"])

    @pytest.mark.parametrize(
        "fault",
        [
            Fault("banner/banner.txt", "hello", "bye"),
            Fault("boot.txt", "ready", "late"),
            Fault("banner/banner.go", "return 0", "return 1"),
        ],
        ids=["embedded file", "file read by an initialiser", "teardown in TestMain"],
    )
    def test_work_around_a_test_is_seen(self, recorded: Repo, fault: Fault) -> None:
        fault.apply(recorded)
        recorded.expect_runs([".::TestBanner"], ADD_TESTS)
        assert recorded.testsift("run").code == TESTS_FAILED

    def test_only_the_selected_tests_run(self, recorded: Repo) -> None:
        recorded.edit("calc/calc.go", "a + b", "b + a")
        recorded.write({"rates/rate.txt": "8"})
        result = recorded.testsift("run", "--", "-json")
        events = [json.loads(line) for line in result.lines if line.startswith("{")]
        started = {
            f"./{event['Package'].split('/')[-1]}::{event['Test'].split('/')[0]}"
            for event in events
            if event["Action"] == "run"
        }
        assert started == {*ADD_TESTS, "./rates::TestRate"}, str(result)

    def test_a_new_test_runs(self, recorded: Repo) -> None:
        recorded.write({"rates/new_test.go": go_tests("rates", TestNew="t.Fatal()")})
        assert recorded.testsift("run").code == TESTS_FAILED

    def test_a_package_outside_the_build_constraints_is_no_failure(self, recorded: Repo) -> None:
        recorded.edit("tagged/tagged_test.go", "TestSlow", "TestSlower")
        recorded.testsift("run", check=True)

    def test_the_printed_arguments_run_the_selection(self, recorded: Repo) -> None:
        recorded.edit("calc/calc.go", "min(", "max(")
        result = recorded.sh("$TESTSIFT select --format go | xargs -r go test -v", check=False)
        assert [line for line in result.lines if "RUN" in line] == ["=== RUN   TestAddClamped"]


def record_and_break_add(repo: Repo, files: Mapping[str, str]) -> None:
    repo.start(CALC | dict(files))
    repo.testsift("record", check=True)
    repo.edit("calc/calc.go", "a + b", "a - b")


def test_tests_without_full_evidence_always_run(repo: Repo) -> None:
    restart = 'if os.Getenv("CHILD") == "" { t.Setenv("CHILD", "1"); exec.Command(os.Args[0], '
    restart += '"-test.run=Restart").Run() }'
    record_and_break_add(
        repo,
        {
            "broken/broken_test.go": go_tests("broken", TestA="undefined()"),
            "odd/odd_test.go": go_tests(
                "odd",
                "os",
                "os/exec",
                TestPanic="panic(1)",
                TestRestart=restart,
                TestSkip='t.Run("part", func(t *testing.T) { t.Skip() })',
                TestSound="",
            ),
        },
    )
    repo.expect(
        ["./broken", "./calc::TestAdd", "./odd::TestPanic", "./odd::TestRestart", "./odd::TestSkip"]
    )


def test_tests_that_pass_only_together_stay_together(repo: Repo) -> None:
    steps = go_tests(
        "steps",
        "example.com/demo/calc",
        top="var total int",
        TestFirst="total = calc.Add(1, 1)",
        TestSecond=check("total == 2"),
    )
    record_and_break_add(repo, {"steps/steps_test.go": steps})
    repo.expect(["./calc::TestAdd", "./steps"])
    repo.edit("calc/calc.go", "a - b", "b + a")
    repo.testsift("run", check=True)


def test_a_workspace_links_its_modules(repo: Repo) -> None:
    record_and_break_add(
        repo,
        {
            "go.work": "go 1.21\n\nuse (\n\t.\n\t./app\n)\n",
            "apart/go.mod": "module other.org/apart\n\ngo 1.21\n",
            "apart/apart_test.go": go_tests("apart", TestApart=""),
            "app/go.mod": "module other.org/app\n\ngo 1.21\n",
            "app/app_test.go": go_tests(
                "app", "example.com/demo/calc", TestSum=check("calc.Add(1, 1) == 2"), TestNone=""
            ),
        },
    )
    repo.expect(["./app::TestSum", "./calc::TestAdd"])
    assert "--- FAIL: TestSum" in repo.testsift("run").out


def test_the_suites_command_and_exclusions_hold(repo: Repo) -> None:
    suite = {"name": "go", "runner": "go", "root": "", "exclude": ["*::TestNever"]}
    suite["command"] = "MODE=on go test -tags=slow"
    tests = go_tests(
        "tagged",
        "os",
        "example.com/demo/calc",
        TestSlow=check('os.Getenv("MODE") == "on" && calc.Clamp(1) == 1'),
        TestNever="t.Fatal()",
    )
    record_and_break_add(
        repo,
        {
            ".testsift.json": json.dumps({"suites": [suite]}),
            "tagged/tagged_test.go": "//go:build slow\n\n" + tests,
        },
    )
    repo.expect(["./calc::TestAdd"])
    repo.git("checkout", ".")
    repo.testsift("run", "--map", "../absent.db", check=True)
    repo.edit("calc/calc.go", "min(", "max(")
    repo.expect(["./calc::TestAddClamped", "./tagged::TestSlow"])


def test_without_strace_gos_own_log_is_used(repo: Repo) -> None:
    repo.write({"../bin/strace": "#!/bin/sh\nexit 1\n"})
    repo.sh("chmod +x ../bin/strace")
    repo.env["PATH"] = f"{repo.root.parent / 'bin'}:{repo.env['PATH']}"
    repo.start({name: text for name, text in SHOP.items() if name != "root_test.go"})
    repo.testsift("record", check=True)
    repo.write({"rates/rate.txt": "8"})
    repo.expect_runs(["./rates::TestRate", "./e2e::TestCLI"], ["./calc::TestAdd"])


def test_profiles_from_go_itself_build_a_map(repo: Repo) -> None:
    repo.start(CALC)
    repo.sh("""mkdir -p ../cov/calc
        for test in TestAdd TestAddClamped; do
          go test ./calc -run "^$test$" -coverpkg=./... -coverprofile="../cov/calc/$test.out"
        done""")
    repo.build("go:../cov")
    repo.edit("calc/calc.go", "a + b", "a - b")
    repo.expect_runs(["./calc::TestAdd"])


def test_narrowed_run_builds_the_packages_that_have_no_test(repo: Repo) -> None:
    main = 'package main\n\nimport "example.com/demo/calc"\n\nfunc main() { calc.Add(1, 1) }\n'
    ignored = "//go:build ignore\n\npackage main\n"
    repo.start(CALC | {"cmd/main.go": main, "tools/generate.go": ignored})
    repo.testsift("record", check=True)
    repo.edit("calc/calc.go", "a + b", "b + a")
    repo.testsift("run", check=True)
    repo.sh("sed -i 's/\\bAdd(/Sum(/' calc/*.go")
    assert repo.testsift("run").code == TESTS_FAILED


def test_a_package_that_build_tags_exclude_does_not_fail_the_list(repo: Repo) -> None:
    tagged = "//go:build e2e\n\n" + go_tests("e2e", TestAll="t.Fatal()")
    repo.start(CALC | {"e2e/all_test.go": tagged})
    repo.testsift("record", check=True)
    for file in ("calc/calc.go", "e2e/all_test.go"):
        repo.sh(f'"$TESTSIFT" select --format go {file} >../list; xargs -r go test <../list')
    assert "FAIL: TestAll" in repo.sh("xargs -r go test -tags e2e <../list", check=False).out
