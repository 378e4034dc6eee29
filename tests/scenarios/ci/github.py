"""Runs workflows and action.yml as GitHub's runner does, each job on an empty machine.

The scripts run for real. Only GitHub's own actions are played by stand-ins.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ci.expressions import allows, text_of, texts_of, value_of
from ci.origin import Origin
from ci.services import TOKEN, Artifact, Artifacts, Cache
from harness import PROJECT, TESTSIFT, Repo

ACTION = "YOUR_ORG/testsift@YOUR_REF"
MAIN = "refs/heads/main"

Fields = Mapping[str, Any]


@dataclass(frozen=True)
class Event:
    name: str
    commit: str = "main"
    branch: str = "main"
    is_from_fork: bool = False

    @property
    def ref(self) -> str:
        return f"refs/pull/{self.branch}/merge" if self.name == "pull_request" else MAIN


def read_outputs(text: str) -> dict[str, str]:
    outputs = {}
    lines = iter(text.split("\n")[:-1])
    for line in lines:
        name, delimiter = line.split("<<")
        outputs[name] = "\n".join(iter(lines.__next__, delimiter))
    return outputs


@dataclass
class GitHub:
    origin: Origin
    artifacts: Artifacts
    api_url: str
    cache: Cache = field(default_factory=Cache)
    variables: dict[str, str] = field(default_factory=dict)
    action_path: Path = PROJECT
    binary: str = str(TESTSIFT)  # Given to every use of the action that names none.
    broken: set[str] = field(default_factory=set)  # GitHub's actions that fail.
    run_id: int = 0

    def run_action(self, event: Event, **inputs: str) -> Job:
        """A workflow of its own, which checks out and uses the action."""
        self.run_id += 1
        step = {
            "id": "it",
            "uses": ACTION,
            "with": {k.replace("_", "-"): v for k, v in inputs.items()},
        }
        return Job(self, event).run({"steps": [{"uses": "actions/checkout@v6"}, step]})

    def run_workflow(
        self, name: str, event: Event, after_job: Callable[[str], None] = lambda _: None
    ) -> dict[str, list[Job]]:
        self.run_id += 1
        workflow = yaml.safe_load((PROJECT / "examples/ci/github" / name).read_text())
        assert event.name in workflow[True], "YAML reads the key `on` as true"
        jobs: dict[str, list[Job]] = {}
        needs: dict[str, Fields] = {}
        for key, spec in workflow["jobs"].items():
            contexts = {"needs": needs, "vars": self.variables}
            contexts["env"] = texts_of(workflow.get("env"), contexts)
            is_ready = "needs" not in spec or needs[spec["needs"]]["result"] == "success"
            assert allows(spec.get("if"), contexts, is_ready), f"{key} would be skipped"
            matrix = spec.get("strategy", {}).get("matrix")
            cells = value_of(matrix, contexts)["include"] if matrix else [{}]
            jobs[key] = [Job(self, event, {**contexts, "matrix": cell}).run(spec) for cell in cells]
            needs[key] = {
                "result": "success" if all(job.passed for job in jobs[key]) else "failure",
                "outputs": texts_of(spec.get("outputs"), jobs[key][-1].contexts),
            }
            after_job(key)
        return jobs


class Job:
    def __init__(self, github: GitHub, event: Event, contexts: Fields | None = None) -> None:
        self._github, self._event = github, event
        self._machine = github.origin.root.parent / "machine"
        self._temp = self._machine / "temp"
        shutil.rmtree(self._machine, ignore_errors=True)
        self._temp.mkdir(parents=True)
        self.workspace = Repo(self._machine / "work")
        self._path = github.origin.env["PATH"]
        self.log = self.summary = ""
        self.passed = False
        self.contexts = {
            "github": {
                "event_name": event.name,
                "base_ref": "main" if event.name == "pull_request" else "",
                "event": {"repository": {"default_branch": "main"}},
                "token": TOKEN,
            },
            "runner": {"temp": str(self._temp)},
            "steps": {},
            "env": {},
            **(contexts or {}),
        }

    def __repr__(self) -> str:
        return self.log

    @property
    def outputs(self) -> dict[str, str]:
        return self.contexts["steps"]["it"]["outputs"]

    def run(self, spec: Fields) -> Job:
        self.passed = self._run_steps(spec["steps"], self.contexts)
        return self

    def _run_steps(self, steps: list[Fields], contexts: Fields) -> bool:
        all_is_well = True
        for step in steps:
            if not allows(step.get("if"), contexts, all_is_well):
                continue
            passed, outputs = (self._use if "uses" in step else self._run_script)(step, contexts)
            contexts["steps"][step.get("id")] = {"outputs": outputs}
            all_is_well &= passed or step.get("continue-on-error", False)
        return all_is_well

    def _run_script(self, step: Fields, contexts: Fields) -> tuple[bool, dict[str, str]]:
        assert "${{" not in step["run"], "an expression in a script would make code of text"
        files = {name: self._temp / name for name in ("OUTPUT", "PATH", "STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        variables = {
            **self._github.origin.env,
            **{f"GITHUB_{name}": str(file) for name, file in files.items()},
            "GITHUB_ACTION_PATH": str(self._github.action_path),
            "GITHUB_API_URL": self._github.api_url,
            "GITHUB_BASE_REF": contexts["github"]["base_ref"],
            "GITHUB_REPOSITORY": "team/project",
            "GITHUB_WORKSPACE": str(self.workspace.root),
            "RUNNER_ARCH": "X64",
            "RUNNER_TEMP": str(self._temp),
            "PATH": self._path,
            "no_proxy": "127.0.0.1",
            **contexts["env"],
            **texts_of(step.get("env"), contexts),
        }
        shell = ["bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", step["run"]]
        folder = text_of(step.get("working-directory", "."), contexts)
        result = self.workspace.run(*shell, cwd=folder, env=variables, check=False)
        self.log += f"--- {step['run']}: exit {result.code}\n{result.out}{result.err}"
        self.summary += files["STEP_SUMMARY"].read_text()
        self._path = os.pathsep.join([*files["PATH"].read_text().splitlines(), self._path])
        return result.code == 0, read_outputs(files["OUTPUT"].read_text())

    def _use(self, step: Fields, contexts: Fields) -> tuple[bool, dict[str, str]]:
        inputs = texts_of(step.get("with"), contexts)
        if step["uses"] == ACTION:
            return self._use_testsift({"binary": self._github.binary, **inputs})
        name = step["uses"].partition("@")[0]
        if name in self._github.broken:
            return False, {}
        return True, self._play(name, inputs)

    def _use_testsift(self, given: dict[str, str]) -> tuple[bool, dict[str, str]]:
        action = yaml.safe_load((PROJECT / "action.yml").read_text())
        assert given.keys() <= action["inputs"].keys()
        defaults = {name: spec.get("default") for name, spec in action["inputs"].items()}
        inputs = texts_of(defaults, self.contexts) | given
        contexts = {**self.contexts, "inputs": inputs, "steps": {}}
        passed = self._run_steps(action["runs"]["steps"], contexts)
        values = {name: spec["value"] for name, spec in action["outputs"].items()}
        return passed, texts_of(values, contexts)

    def _play(self, action: str, inputs: dict[str, str]) -> dict[str, str]:
        github, event, root = self._github, self._event, self.workspace.root
        if action == "actions/checkout":
            github.origin.clone(root, event.commit)
        elif action == "actions/cache/restore":
            return {"cache-matched-key": github.cache.restore([event.ref, MAIN], inputs, root)}
        elif action == "actions/cache/save":
            github.cache.save(event.ref, inputs, root)
        elif action == "actions/download-artifact":
            github.artifacts.download(github.run_id, inputs)
        else:
            assert action == "actions/upload-artifact"
            if (file := root / inputs["path"]).exists():
                source = (github.run_id, event.branch, event.is_from_fork)
                github.artifacts.stored.append(
                    Artifact(inputs["name"], *source, file.name, file.read_bytes())
                )
        return {}
