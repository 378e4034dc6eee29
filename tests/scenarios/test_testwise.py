"""Maps from Teamscale's testwise coverage."""

import json

from harness import Repo


def covering(test: str, file: str) -> dict[str, object]:
    files = [{"fileName": file, "coveredLines": "4"}]
    return {"uniformPath": test, "result": "PASSED", "paths": [{"path": "shop", "files": files}]}


def test_a_jvm_report_selects_classes_for_maven(repo: Repo) -> None:
    source = "package shop;\nclass {} {{\n  int size() {{\n    return 1;\n  }}\n}}\n"
    repo.start(
        {"pom.xml": "<project/>"}
        | {f"src/main/java/shop/{name}.java": source.format(name) for name in ("Cart", "Tax")}
    )
    tests = [covering("shop/CartTest/adds()", "Cart.java"), covering("shop/TaxTest/a", "Tax.java")]
    repo.write({"../report.json": json.dumps({"tests": tests})})
    repo.build("testwise:../report.json")
    repo.edit("src/main/java/shop/Cart.java", "1", "2")
    repo.expect(["shop/CartTest/adds()"])
    assert "-Dtest=CartTest," in repo.select("--format", "maven").out
