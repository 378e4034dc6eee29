"""Java, with Maven, Surefire and JUnit 5."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

import pytest

from harness import Repo
from runners.contract import Fault, RunnerContract

pytestmark = pytest.mark.all_runners

CALC = "calc/src/main/java/calc/Calc.java"
LIMITS = "calc/src/main/java/limits/Limits.java"
CALC_TEST = "calc/src/test/java/calc/CalcTest.java"
TOTAL_TEST = "app/src/test/java/app/TotalTest.java"
RATE_TEST = "app/src/test/java/rates/RateTest.java"

JUNIT = "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;\n"


def coordinates(group: str, artifact: str, version: str) -> str:
    names = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
    return f"{names}<version>{version}</version>"


def plugin(name: str, version: str) -> str:
    artifact = f"maven-{name}-plugin"
    return f"<plugin>{coordinates('org.apache.maven.plugins', artifact, version)}</plugin>"


def module(name: str, more: str = "") -> str:
    return f"""<project><modelVersion>4.0.0</modelVersion>
  <parent>{coordinates("demo", "all", "1")}</parent><artifactId>{name}</artifactId>{more}
</project>"""


class TestMaven(RunnerContract):
    files: ClassVar[Mapping[str, str]] = {
        ".gitignore": "target/\n",
        # A quicker start, for builds that last a few seconds.
        ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
        "pom.xml": f"""<project><modelVersion>4.0.0</modelVersion>
  {coordinates("demo", "all", "1")}<packaging>pom</packaging>
  <modules><module>calc</module><module>app</module></modules>
  <properties><maven.compiler.release>11</maven.compiler.release></properties>
  <dependencies><dependency>
    {coordinates("org.junit.jupiter", "junit-jupiter", "5.14.2")}<scope>test</scope>
  </dependency></dependencies>
  <build><plugins>
    {plugin("resources", "3.3.1")}{plugin("compiler", "3.13.0")}{plugin("surefire", "3.5.2")}
  </plugins></build>
</project>""",
        "calc/pom.xml": module("calc"),
        LIMITS: "package limits;\npublic class Limits {\n  public static final int TOP = 10;\n}\n",
        CALC: """package calc;

import limits.Limits;

public class Calc {
  public static int add(int a, int b) {
    return Math.min(a + b, Limits.TOP);
  }
}
""",
        CALC_TEST: f"""package calc;
{JUNIT}
class CalcTest {{
  @Nested class Large {{
    @Test void clamps() {{ assertEquals(10, Calc.add(9, 9)); }}
  }}
}}
""",
        "app/pom.xml": module(
            "app",
            f"<dependencies><dependency>{coordinates('demo', 'calc', '1')}</dependency>"
            "</dependencies>",
        ),
        "app/src/test/java/app/AbstractTotalTest.java": f"""package app;
{JUNIT}
abstract class AbstractTotalTest {{
  @Test void adds() {{ assertEquals(3, calc.Calc.add(1, 2)); }}
}}
""",
        TOTAL_TEST: "package app;\n\nclass TotalTest extends AbstractTotalTest {}\n",
        "app/src/main/resources/rate.txt": "7",
        RATE_TEST: f"""package rates;
{JUNIT}
class RateTest {{
  @Test void reads() throws Exception {{
    assertEquals('7', getClass().getResourceAsStream("/rate.txt").read());
  }}
}}
""",
    }
    faults: ClassVar[Mapping[str, Fault]] = {
        "body": Fault(CALC, "a + b", "a - b", [CALC_TEST, TOTAL_TEST], [RATE_TEST]),
        "constant": Fault(LIMITS, "10", "11", [CALC_TEST], [RATE_TEST]),
        "data": Fault("app/src/main/resources/rate.txt", "7", "8", [RATE_TEST], [CALC_TEST]),
        "deletion": Fault(LIMITS, breaks=[CALC_TEST]),
    }

    @pytest.mark.parametrize(
        "command",
        ["$TESTSIFT run", "$TESTSIFT select --format maven | xargs -r mvn --batch-mode test"],
        ids=["run", "printed arguments"],
    )
    def test_only_the_selected_classes_run(self, recorded: Repo, command: str) -> None:
        recorded.edit(CALC, "a + b", "b + a")
        result = recorded.sh(command)
        assert "CalcTest$Large" in result.out, str(result)
        assert "TotalTest" in result.out, str(result)
        assert "RateTest" not in result.out, str(result)
