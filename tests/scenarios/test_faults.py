"""Kills, full disks, closed pipes, rival writers and a failing git cost no map, history or test."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
from collections import Counter

import pytest

import histories
from harness import CANNOT_RUN, RUN_ALL, SELECTED, TESTSIFT, Repo, wait_until
from histories import HISTORY, A, B, C
from tiny import MAP

STORED = [".gitignore", "history.db", "impact.db"]
REPORT = '<testsuite><testcase name="t/a.t" classname=""><failure/></testcase></testsuite>'
WRITERS = {
    "build": ("build", "--from", "json:../next.json"),
    "record": ("record",),
    "update": ("record", "--update"),
    "run": ("run", "src/a.x"),
    "import": ("history", "import", "../report.xml"),
}
WRITES = "mkdir,mkdirat,openat,flock,write,pwrite64,fsync,fdatasync,?rename,renameat,renameat2"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """The map is a commit behind: B has since come to read src/a.x. C is known to be failing."""
    repo = histories.start(Repo(tmp_path_factory.mktemp("faults") / "repo"))
    repo.testsift("record", check=True)
    histories.run(repo, 1, "src/c.x", broken="c")
    repo.sh(f"""rm -rf .testsift/ranking; git switch -q main
        echo 'grep -q good src/a.x' >>{B}; git commit -qam edit; git switch -qC pr""")
    return repo


@pytest.fixture
def project(repo, template):
    coverage = {A: ["src/a.x"], B: ["src/a.x", "src/b.x"], C: ["src/c.x"]}
    repo.write({"../next.json": json.dumps(coverage), "../report.xml": REPORT, "../tmp/.keep": ""})
    repo.env["TMPDIR"] = str(repo.root.parent / "tmp")
    return repo.copy_from(template)


def stored_bytes(repo):
    return {name: (repo.root / name).read_bytes() for name in (MAP, HISTORY)}


def litter(repo):
    names = os.listdir(repo.root / ".testsift") + os.listdir(repo.env["TMPDIR"])
    return sorted(set(names) - {*STORED, ".keep"})


def knowledge(repo):
    """What the map and the history say, each read whole."""
    stats = repo.testsift("stats", "--format", "json", check=True).json
    runs = histories.report(repo, "runs")["total"]
    return stats["commit"], stats["tests"], runs, repo.select("src/a.x").lines


def traced(repo, options, arguments):
    """Only our first thread is traced, which does all reading and writing of stored files."""
    command = ("strace", "-y", "-o", "../calls", *options, TESTSIFT, *arguments)
    return repo.run(*command, check=False, env={"LSAN_OPTIONS": "detect_leaks=0"})


def calls_on_stored_files(repo, calls, arguments):
    """Runs the command, and returns the name and the number of each such system call."""
    result = traced(repo, ["-e", f"trace={calls}"], arguments)
    assert result.code == 0, str(result)
    seen, found = Counter(), []
    for name, rest in re.findall(r"^(\w+)\((.*)", repo.read("../calls"), re.MULTILINE):
        seen[name] += 1
        if re.search(r"/\.testsift/", rest):
            found.append((name, seen[name]))
    assert len(found) > 3
    return found


@pytest.mark.parametrize("arguments", WRITERS.values(), ids=WRITERS)
def test_a_writer_that_is_stopped_at_any_point_leaves_the_old_state_or_the_new(project, arguments):
    old = stored_bytes(project)
    points = calls_on_stored_files(project, WRITES, arguments)
    new = knowledge(project)
    assert stored_bytes(project) != old
    for place, (call, number) in enumerate(points):
        polite = ["signal=TERM", "signal=INT", "signal=HUP"][place // 3 % 3]
        for fault in ["signal=KILL", "error=ENOSPC", polite][: 2 if place % 3 else 3]:
            project.write(old)
            result = traced(project, ["-e", f"inject={call}:{fault}:when={number}"], arguments)
            story = f"{fault} at {call} {number}: {result}"
            killed = [-signal.SIGKILL] if fault == "signal=KILL" else []
            assert result.code in [0, CANNOT_RUN, *killed], story
            if stored_bytes(project) != old:
                assert knowledge(project) == new, story
            else:
                assert result.code != 0 or "not in the history" in result.err, story
            assert len(litter(project)) <= 3, story
    project.write(old)
    project.testsift(*arguments, check=True)
    assert (knowledge(project), litter(project)) == (new, [])


@pytest.mark.parametrize("flag", ["--map", "--history"])
def test_what_a_killed_writer_leaves_is_no_change(project, flag):
    project.sh(f"cp {MAP} {HISTORY} .; rm -r .testsift")
    flags = ("--map", "impact.db")
    before = project.select(*flags).lines
    arguments = (*WRITERS["build" if flag == "--map" else "import"], *flags)
    result = traced(project, ["-e", "inject=pwrite64:signal=KILL"], arguments)
    assert result.code == -signal.SIGKILL
    assert "draft" in project.git("status", "--porcelain")
    project.expect(before, *flags)


def test_a_read_that_fails_never_shortens_the_list(project):
    arguments = ("select", "src/a.x")
    for call, number in calls_on_stored_files(project, "openat,pread64,newfstatat", arguments):
        result = traced(project, ["-e", f"inject={call}:error=EIO:when={number}"], arguments)
        answers = [(SELECTED, [A, B, C]), (RUN_ALL, []), (CANNOT_RUN, [])]
        assert (result.code, result.lines) in answers, f"{call} {number}: {result}"


@pytest.mark.parametrize("arguments", WRITERS.values(), ids=WRITERS)
def test_a_limit_on_file_size(project, arguments):
    old = stored_bytes(project)
    for size in (0, 8000):
        result = project.run("prlimit", f"--fsize={size}", TESTSIFT, *arguments, check=False)
        assert result.code == CANNOT_RUN, str(result)
        assert (stored_bytes(project), litter(project)) == (old, [])


def test_a_trace_that_is_cut_short_is_refused(project):
    project.write({A: "for i in $(seq 9000); do test -e absent/$i; done; cat src/b.x\n"})
    result = project.run("prlimit", "--fsize=300000", TESTSIFT, "record", check=False)
    assert result.code == CANNOT_RUN, str(result)
    assert "ulimit -f" in result.err


def test_a_recording_that_ends_with_no_room_in_tmpdir_is_refused(project):
    old = stored_bytes(project)
    project.write({C: "prlimit --pid $PPID --fsize=100000\n"})  # A full disk, to testsift alone.
    project.edit(".testsift.json", '"command": "sh"', '"command": "exec sh"')
    result = project.testsift("record")
    assert result.code == CANNOT_RUN, str(result)
    assert "TMPDIR" in result.err
    assert stored_bytes(project) == old


def test_init_that_cannot_write_leaves_no_config(repo):
    repo.start({"pytest.ini": "", "test_a.py": ""})
    for fault in ("error=ENOSPC", "signal=KILL"):
        options = ["-P", repo.root / ".testsift.json.draft", "-e", f"inject=write:{fault}"]
        assert traced(repo, options, ["init"]).code != 0
        assert not (repo.root / ".testsift.json").exists()
    repo.testsift("init", check=True)
    assert repo.git("status", "--porcelain") == "?? .testsift.json"


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_a_result_that_cannot_be_printed_is_no_success(project, redirection):
    for command in ("select", "select --matrix 60", "rank", "history runs", "--version", "--help"):
        result = project.sh(f'"$TESTSIFT" {command} {redirection}', check=False)
        assert result.code == CANNOT_RUN, f"{command}: {result}"


def test_a_report_that_cannot_be_written_is_no_success(project):
    assert project.testsift("report", "--output", "/dev/full").code == CANNOT_RUN


@pytest.mark.parametrize(("command", "stream"), [("run", "stdout"), ("record", "stderr")])
def test_a_closed_pipe_is_not_blamed_on_the_tests(project, command, stream):
    project.write({A: "echo hello\n"})
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        options = {"cwd": project.root, "env": project.env, stream: pipe}
        assert subprocess.run([TESTSIFT, command], **options).returncode == CANNOT_RUN
    assert histories.failing(project) == [C]


def test_a_recording_needs_no_open_stream(project):
    project.sh(f"echo 'echo hello' >>{A}; git commit -qam print; git branch -f main")
    project.sh('"$TESTSIFT" record <&- >&- 2>&-')
    project.expect([B, C], "src/b.x")


def test_a_long_list_waits_for_a_pipe_that_does_not_block(mapped):
    tests = [f"test {number:06}" for number in range(9000)]
    mapped.build_json({test: ["src/a.x"] for test in tests})
    reader, writer = os.pipe2(os.O_NONBLOCK)
    command = [TESTSIFT, "select", "src/a.x"]
    with subprocess.Popen(command, cwd=mapped.root, env=mapped.env, stdout=writer) as process:
        os.close(writer)
        os.set_blocking(reader, True)
        with os.fdopen(reader, "rb", buffering=0) as pipe:
            first = pipe.read(1)
            assert (first + pipe.read()).decode().splitlines() == tests
    assert process.returncode == SELECTED


def test_nohup_outlives_a_hangup(project):
    project.write({A: "kill -HUP $PPID\n"})
    project.edit(".testsift.json", '"command": "sh"', '"command": "exec sh"')
    # The scenarios may be running under nohup themselves.
    hung_up = project.run("env", "--default-signal=HUP", TESTSIFT, "run", check=False)
    assert hung_up.code == CANNOT_RUN
    project.run("nohup", TESTSIFT, "run")


def start(repo, *arguments):
    return subprocess.Popen([TESTSIFT, *arguments], cwd=repo.root, env=repo.env)


def test_a_killed_run_leaves_nothing_once_another_has_come(project):
    project.write({A: "touch ../started; while [ -e ../hold ]; do sleep 0.02; done\n"})
    project.write({"../hold": "", "../tmp/testsift-master/file": ""})
    with start(project, "run", A) as process:
        wait_until((project.root / "../started").exists)
        in_use = litter(project)
        project.testsift("run", "--since", "HEAD", C, check=True)
        assert litter(project) == in_use
        process.kill()
    (project.root / "../hold").unlink()
    project.testsift("run", C, check=True)
    assert litter(project) == ["testsift-master"]


def test_suites_that_are_built_at_once_are_all_kept(mapped):
    names = [f"suite{number}" for number in range(8)]
    mapped.write({f"../{name}.json": json.dumps({name: ["src/a.x"]}) for name in names})
    builds = [start(mapped, "build", "--suite", n, "--from", f"json:../{n}.json") for n in names]
    assert [build.wait() for build in builds] == [0] * len(names)
    mapped.expect(names, "src/a.x")


def test_readers_beside_rival_writers(project):
    writers = [start(project, *WRITERS[name]) for name in ["build", "record", "update"] * 2]
    writers += [start(project, "history", "merge", HISTORY) for _ in range(2)]
    while any(writer.poll() is None for writer in writers):
        project.expect([A, B, C], "src/a.x")
    assert [writer.returncode for writer in writers] == [0] * len(writers)
    assert litter(project) == []


def test_a_read_only_checkout(project):
    # Root may write anywhere, until it gives up its capabilities.
    powerless = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") * (os.getuid() == 0)

    def testsift(*arguments):
        return project.run(*powerless, TESTSIFT, *arguments, check=False)

    project.sh("echo good >>src/a.x; touch src/*; chmod -R a-w .")
    try:
        assert testsift("select").lines == [A, B, C]
        for reader in (
            "stats",
            "rank",
            "explain src/a.x",
            "history runs",
            "report --output ../page",
        ):
            assert testsift(*reader.split()).code == 0, reader
        for name in ("build", "record", "update", "import"):
            result = testsift(*WRITERS[name])
            assert (result.code, "permissions" in result.err) == (CANNOT_RUN, True), str(result)
        result = testsift("run")
        assert (result.code, "not in the history" in result.err) == (0, True), str(result)
        assert testsift("record", "--map", "../elsewhere.db").code == 0
        assert testsift("select", "--map", "../elsewhere.db").lines == [A, B]
    finally:
        project.sh("chmod -R u+w .")


FAILING_GIT = """#!/bin/sh
echo "$*" >>"$LOG"
[ "$*" = "$FAILING_CALL" ] || exec {git} "$@"
{git} "$@" | head -c 30
eval "$FAILURE"
"""


@pytest.mark.parametrize("arguments", [("select",), WRITERS["build"]], ids=["select", "build"])
def test_git_that_fails_or_dies_midway(project, arguments):
    project.write({"../bin/git": FAILING_GIT.format(git=shutil.which("git"))})
    project.sh("chmod +x ../bin/git; echo good >>src/a.x; git commit -qam a; echo good >>src/b.x")
    project.env["PATH"] = f"{project.root.parent}/bin:{project.env['PATH']}"
    project.env["LOG"] = str(project.root.parent / "log")
    old = stored_bytes(project)
    right = project.testsift(*arguments, check=True).out
    calls = set(project.read("../log").splitlines())
    assert len(calls) > 4
    project.write(old)
    for call in calls:
        for failure in ("exit 1", "exit 128", "kill -KILL $$"):
            result = project.testsift(*arguments, env={"FAILING_CALL": call, "FAILURE": failure})
            assert (result.code, result.out) in [(0, right), (CANNOT_RUN, ""), (RUN_ALL, "")], call
            assert stored_bytes(project) == old


@pytest.mark.parametrize(
    "name",
    [".gitignore", "impact.db", "history.db", "report.html", "ranking", "ranking/lessons"]
    + [f"{file}.draft" for file in ("impact.db", "history.db", "report.html")]
    + ["history.db.damaged", "impact.db.draft-turn"],
)
def test_a_link_from_a_cache_leads_no_write_outside(project, name):
    project.write({"../outside/file": "precious", "src/a.x": "bad\n"})
    link = project.root / ".testsift" / name
    for target in ("absent", "file") if "ranking" not in name else (".",):
        project.sh(f"rm -rf {link}; mkdir -p {link.parent}")
        link.symlink_to(project.root.parent / "outside" / target)
        if name == "history.db.damaged":
            project.write({HISTORY: "damaged"})
        project.testsift(*WRITERS["build"], check=True)
        assert project.testsift("run", "src/a.x").code == 1
        project.testsift("report", check=True)
        assert os.listdir(project.root / "../outside") == ["file"]
        assert project.read("../outside/file") == "precious"


def test_pipes_and_journals_from_a_cache_hold_nothing_up(project):
    project.sh("""cd .testsift; mkdir ranking; rm .gitignore
        mkfifo impact.db-journal history.db-wal history.db.draft impact.db.draft ranking/model
        yes | head -c 9000 | tee impact.db-wal >history.db-journal""")
    project.expect([A, B, C], "src/a.x")
    for arguments in WRITERS.values():
        project.testsift(*arguments, check=True)
