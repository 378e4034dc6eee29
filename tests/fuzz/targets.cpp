#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "config/config.h"
#include "formats/coverage/reader.h"
#include "formats/results/junit.h"
#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/patterns.h"
#include "lib/base/text.h"
#include "lib/base/unicode.h"
#include "lib/merge/path_resolver.h"
#include "lib/record/build_tree.h"
#include "lib/record/journal.h"
#include "lib/record/strace.h"
#include "lib/runners/cargo/coverage.h"
#include "lib/runners/go/events.h"
#include "lib/runners/javascript/scripts.h"
#include "lib/runners/junit_ids.h"
#include "lib/source/facts.h"
#include "lib/source/graph.h"
#include "lib/store/sqlite.h"

namespace testsift {
namespace {

using namespace std::string_view_literals;

// Sorted. The input stands for the text of one of these, or names them.
constexpr auto project = std::to_array<std::string_view>(
    {".mocharc.yml", ".rspec",       "Cargo.toml",  "a/A.java",    "a/B.kt",       "a/__init__.py",
     "a/a.c",        "a/a.go",       "a/a.h",       "a/a.rb",      "a/a.test.js",  "a/a.ts",
     "a/a.tsx",      "a/a.vue",      "a/a_spec.rb", "a/a_test.go", "a/test_a.py",  "a/é.py",
     "go.mod",       "package.json", "src/a.rs",    "src/lib.rs",  "tsconfig.json"});

void require(bool property, const char* what) {
  if (!property) throw std::logic_error(what);
}

const Snapshot& snapshot() {
  static const ScratchFolder scratch;
  static const Snapshot files = [] {
    Snapshot made{.root = scratch.path()};
    for (const std::string_view path : project) made.files.push_back({std::string(path)});
    write_file(made.root / "go.mod", "module m\n");
    return made;
  }();
  return files;
}

// The only file of its folder.
fs::path saved(std::string_view folder, std::string_view name, std::string_view input) {
  fs::path path = snapshot().root / folder / name;
  std::error_code absent;
  fs::remove(path, absent);  // Some file systems flush a file that is written over.
  write_file(path, input);
  return path;
}

void read_coverage(const std::string& kind, const fs::path& file) {
  const CoverageSource source = parse_source(kind + ":" + file.parent_path().string());
  for (const Evidence& evidence : source.reader->read({source.path, snapshot(), {}})) {
    for (const EvidenceLog& log : evidence.logs) {
      log.for_each([&](const EvidenceLog::Entry& entry) {
        require(entry.test < log.tests().size() && entry.path < log.paths().size(), "a wild key");
      });
    }
  }
}

// Each line is a context, and the lines that ran in it. The first is the path too.
void read_coverage_py_rows(std::string_view input) {
  const fs::path file = saved("py", "t.coverage", "");
  {
    Database database(file, Database::Access::write);
    database.execute(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;"
        "CREATE TABLE coverage_schema AS SELECT 7 AS version; CREATE TABLE meta (key, value);"
        "CREATE TABLE file (id, path); CREATE TABLE context (id, context);"
        "CREATE TABLE line_bits (file_id, context_id, numbits)");
    int64_t id = 0;
    for (const std::string_view line : split(input, '\n')) {
      if (++id == 1) database.prepare("INSERT INTO file VALUES (?, ?)").with(id, line).step();
      database.prepare("INSERT INTO context VALUES (?, ?)").with(id, line).step();
      database.prepare("INSERT INTO line_bits VALUES (1, ?, ?)").with(id, line).step();
    }
    database.execute("COMMIT");
  }
  read_coverage("coverage", file);
}

void resolve_paths(std::string_view input) {
  const Evidence evidence{.folder = snapshot().root / "a"};
  PathResolver resolver(snapshot(), evidence, {});
  const std::vector<std::string_view> paths = split(input, '\n');
  resolver.expect_project_above(resolver.resolve(paths));
  for (const std::string_view path : paths) resolver.modules_for(path);
}

void name_junit_cases(std::string_view input) {
  static const Checkout checkout{snapshot().root, {project.begin(), project.end()}};
  const std::multimap<std::string, std::string, std::less<>> mapped = {{"b", "src/a.rs::b"}};
  const std::vector<JunitCase> cases = parse_junit(input, "input");
  for (const JunitDialect& dialect : junit_dialects()) {
    const Suite suite{.runner = std::string(dialect.runner), .root = ""};
    const ReportPlace place{checkout, suite, mapped};
    std::ranges::for_each(cases, dialect.namer(place));
  }
}

void match_pattern(std::string_view input) {
  const Patterns patterns{take_until(input, '\n')};
  require(patterns.matches(input) == patterns.matches(composed(input)), "accents matter");
  require(Patterns{patterns.list()[0]}.matches(patterns.list()[0]), "a pattern misses itself");
}

void split_script(std::string_view input) {
  const Scripts scripts = {{"test", std::string(take_until(input, '\n'))},
                           {"unit", std::string(input)}};
  for (const char* runner : {"jest", "vitest", "node", "deno", "bun"}) {
    join_steps(test_steps(scripts, runner));
  }
}

void read_go_events(std::string_view input) {
  go::EventReader reader(false);
  for (const std::string_view line : split_lines(input)) reader.read(line);
}

// Every manifest holds `manifest`, and the source files of the family import `imports`.
void link_project(std::string_view manifest, Family family, const std::vector<Import>& imports) {
  std::vector<std::vector<Import>> by_file(project.size());
  for (size_t file = 0; file < project.size(); ++file) {
    if (family == Family::none || family == family_of(project[file])) by_file[file] = imports;
  }
  const ImportGraph graph =
      link_imports({project, by_file, [&](NodeId) { return std::string(manifest); }});
  for (const Links& links : graph.links) {
    require(links.targets.empty() || links.targets.back() < graph.links.size(), "a wild edge");
  }
}

void read_manifests(std::string_view input) {
  link_project(input, Family::none, {{.specifier = "m/a"}, {.specifier = "@m/a"}});
}

void read_source(std::string_view path, std::string_view input) {
  const SourceFacts facts = read_facts(path, input, {.statements = true});
  for (const Function& function : facts.outline.functions) {
    require(function.body.last <= facts.outline.line_count + 1, "a body is past the end");
  }
  link_project("module m\n", family_of(path), facts.imports);
}

constexpr std::string_view script = R"(import a, {b} from './a'; const c = require(`../${d}.js`)
/** @jest-environment x */ export default {alias: {'@': join(__dirname, 'a')}, setupFiles: [e]}
class F { static g = memo(h); async *i(j = 1) { if (!this.k) this.k ??= l[m]; yield <N o="p"/> } }
describe('q.md', () => { beforeAll(() => { for (let r of s) t.push(r) }); vi.mock('m/a') })
)";

const std::vector<FuzzTarget> targets = {
    {"lcov",
     [](auto input) { read_coverage("lcov", saved("lcov", "t.info", input)); },
     {"TN:t,diff\nSF:a/a.c\nFN:1,3,f\nFNL:0,1,2\nFNA:0,1,f\nDA:1,1\nDA:2,-1,"
      "0123456789abcdefghijkl\nBRDA:1,0,0,-\nLH:1\nend_of_record\r\nSF:../b\nend_of_record\n",
      "\xFF\xFES\0F\0:\0a\0\n\0"sv, "\x1F\x8B\x08\0\0\0\0\0\0\3\3\0\0\0\0\0\0\0\0\0"sv}},
    {"go-profile",
     [](auto input) { read_coverage("go", saved("go", "a.TestA.cover", input)); },
     {"mode: set\nm/a/a.go:3.20,5.2 1 10\nm/a/a.go:7.2,8.2 1 0\r\nmode: count\nx:1.1,1.2 0 0\n"}},
    {"coverage-py",
     read_coverage_py_rows,
     {"/a/test_a.py\nci|a.py::t[|]|setup\nci|a.py::t|run\nci\n", "C:\\a\nci|a.t\nci|a.u\nci"}},
    {"json",
     [](auto input) { read_coverage("json", saved("json", "t.json", input)); },
     {R"({"t": ["a/a.c", "..\\b"], "\u00e9": []})", R"(["a"])"}},
    {"testwise",
     [](auto input) { read_coverage("testwise", saved("testwise", "t.json", input)); },
     {R"({"partial": false, "executionUnits": [], "tests": [{"uniformPath": "t", "duration": 1.5,
           "result": "PASSED", "coverage": {"0": "1"}, "paths": [{"path": null, "files": [
           {"fileName": "A.java", "coveredLines": "3,5-6"}]}]}], "files": [{"path": "a"}]})"}},
    {"paths",
     resolve_paths,
     {"a.c\n/ci/a/a.go\nfile:///C:/A/%45%CC%81.py\n..\\src\\a.rs\n/site-packages/a/é.py\na.b"}},
    {"junit",
     name_junit_cases,
     {R"(<testsuites><testsuite name="m/a" file="a/a.ts"><testcase classname="a.test_a.C"
           name="t[1] &gt; b" time="1,2.5"><skipped/></testcase><testcase classname="m/a"
           name="TestA/b" status="fail"/><testcase classname="a.A$B" name="b"/></testsuite>
           </testsuites>)"}},
    {"config",
     [](auto input) { parse_rules(input, "input"); },
     {R"({"ignore": ["./a/", "b\\*",], /* c */ "links": {"d": ["e"]}, "max_age_days": 1.5, // f
           "full_suite_every": 2, "quarantine_score": 0.1, "suites": [{"name": "g", "runner": "go",
           "root": "a", "command": ["h"], "depends_on": ["g"], "tests": ["**/i"]}]})"}},
    {"patterns", match_pattern, {"**/a/**/[!b-é]?*.c\nx/a/e\xCC\x81z.c"}},
    {"npm-scripts",
     split_script,
     {"tsc && A=1 npm run unit -- 'a b' && run-s u*\nnpx c8 -r x node --test \"d\" | jest",
      "a \0\0 b"sv}},
    {"strace",
     [](auto input) { parse_strace(input, snapshot().root); },
     {R"(1 execve("/bin/sh", 0x1, 0x2) = 0
1 clone(flags=CLONE_FS|CLONE_THREAD <unfinished ...>
2 openat(AT_FDCWD</a>, "\303\x41\n", O_RDONLY) = 3</a/b>
1 <... clone resumed>) = 2
2 fchdir(3</a>) = 0
2 getdents64(3</a>, 0x1, 2) = -1 ENOENT (No)
2 +++ exited with 0 +++
)"}},
    {"journal",
     [](auto input) { read_journals(saved("journals", "1", input).parent_path()); },
     {"start\tt\\n\nuses\tt\\n\ts\nran\ts\ta\t1-4,9\nopened\t\ta\nchild\tt\\n\n"
      "function\ta\t1-2\nresult\tt\\n\tpassed\t12\n"}},
    {"go-events",
     read_go_events,
     {R"({"Action":"output","Package":"m","Test":"TestA/b","Output":"c\n"}
{"Action":"fail","Package":"m","Test":"TestA","Elapsed":0.5}
{"Action":"pass","Package":"m"})"}},
    {"makefile", [](auto input) { make_prerequisites(input); }, {"a.o: b\\ c.h $$d \\\n e\n#f"}},
    {"rust-functions",
     [](auto input) { cargo::uncounted_functions(input, LineSet({3, 4})); },
     {"pub const fn a() {\n}\nfn b() {\n}\n#[cfg(test)]\nmod tests {\n  fn c() {}\n}\n"}},
    {"manifests",
     read_manifests,
     {R"({"name": "m", "exports": {"./*": {"a": "./dist/*.js"}}, "imports": {"#a/": "./a/"},
           "extends": ["./tsconfig", "m"], "dependencies": {"@m/b": "file:a"}, "jest": {"projects":
           [{"moduleNameMapper": {"^@m/(.*)$": "<rootDir>/$1"}}]}, "scripts": {"test": "x -r ./a"},
           "compilerOptions": {"baseUrl": ".", "paths": {"@m/*": ["${configDir}/*"],}}} // c)",
      "[package]\nname = 'm'\nbuild = 'b.rs'\n[target.x.dev-dependencies]\na = {package = 'm'}\n",
      "module m\nrequire (\n m/v2 v2.0.0 // a\n)\nreplace x => ./a\n", "--require a -ra/a\n"}},
    {"python", [](auto input) { read_source("a.py", input); }, {R"(from . import a as b, c
import d.e; pytest_plugins = ["a"]; import_module(f"{__name__}.{f}")
@lru_cache(1)
class G(H, metaclass=I):
    "j.md >>> import k"
    async def l(self, m: int = [n for n in o]) -> P:
        global q
        if self.r is None: self.r = getattr(q, "s")(lambda t: (yield))
        with u as (v, w): del x[0]
)"}},
    {"javascript", [](auto input) { read_source("a.js", input); }, {script}},
    {"typescript",
     [](auto input) {
       for (const char* path : {"a.ts", "a.tsx", "a.vue"}) read_source(path, input);
     },
     {script, "/// <reference path='a'/>\ndeclare module 'b' { enum C {} }\n@d class E<F> {}\n"}},
    {"go",
     [](auto input) { read_source("a.go", input); },
     {"//go:build ignore\npackage a\n// #include \"a.h\"\nimport (\"C\"; b \"m/a\")\n"
      "//go:embed all:a `b`\nvar c = d()\nfunc (e *F[G]) init() {\n\tonce.Do(func() { c[0]++ })\n"
      "\tfor h := range i { go j(&c) }\n}\nfunc Example() {\n\t// Output:\n}\n"}},
    {"ruby",
     [](auto input) { read_source("a.rb", input); },
     {"require_relative File.join(__dir__, \"a#{b}\")\nDir['*.rb'].each { |c| require c }\n"
      "class D::E\n  has_many :fs\n  memoize def self.g(h = 1)\n    @i ||= <<~J\n    k\n    J\n"
      "  end\n  before(:all) do\n    @@l << 1\n  end\nend\n__END__\n"}},
    {"java",
     [](auto input) { read_source("A.java", input); },
     {"package a;\nimport static a.B.*;\n@C(\"a.B\") class A<D> {\n  static int e;\n"
      "  /** @deprecated */ void f(int g) {\n    if (h == null) h = Class.forName(\"i\" + g);\n"
      "    j(() -> e++, \"\"\"\n k\"\"\");\n  }\n}\n"}},
    {"rust",
     [](auto input) { read_source("a.rs", input); },
     {"#[path = \"a.rs\"] mod b;\nmod c { mod r#d; use crate::e; }\n/// ```\n/// f\n/// ```\n"
      "impl G for H {\n  #[test] fn i(&mut self) {\n    static J: K = "
      "include!(concat!(\"/l\"));\n"
      "    self.m.get_or_init(|n| *o += 1);\n  }\n}\n"}},
    {"c",
     [](auto input) { read_source("a.c", input); },
     {"#include \"a.h\"\n # include_next <a\\a.h>\n#include B(c)\nchar* d = \"e.md\";\n"}},
};

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  return targets;
}

bool accepts(const FuzzTarget& target, std::string_view input) {
  try {
    target.parse(input);
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace testsift
