// The measured statements of a map's files, arranged for looking up names.
#pragma once

#include <tsl/robin_map.h>

#include <exception>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/hash.h"
#include "lib/base/memo.h"
#include "lib/model/impact_map.h"
#include "lib/model/name_index.h"
#include "lib/model/statements.h"

namespace testsift {

struct Place {
  NodeId file = 0;
  uint32_t statement = 0;

  auto operator<=>(const Place&) const = default;
};

struct Site {
  uint32_t statement = 0;
  Way way = Way::variable;
  Use use = Use::whole;
};

bool is_dunder(std::string_view name);
bool is_test_name(std::string_view name);     // Of a function, as pytest has it by default.
bool writes_state(const Function& function);  // Other than its closure's.
bool calls_something(const SourceStatement& statement);
bool has_callee(const SourceStatement& statement);
// Whether it is, or is an item of, an import from the standard library, going by the name alone.
bool is_standard_import(const Statements& code, uint32_t index);

// The statements of `index`'s tree that run when the file loads, `index` first.
std::vector<uint32_t> loading_statements_in(const Statements& code, uint32_t index);

// Or itself. Whatever is in a `try` or a loop decides what else in it runs.
uint32_t outermost_compound_around(const Statements& code, uint32_t index);

// Those of the whole file that bind `name`, in the module or in a class.
std::vector<uint32_t> loading_definitions_of(const Statements& code, std::string_view name);

// The module that an import statement, or one of its items, takes a name from.
std::string_view module_imported_by(const Statements& code, uint32_t index, std::string_view path);
// What an item of an import statement names: `b` for `import a.b` and for `from a import b as c`.
std::string_view name_imported_at(const Statements& code, uint32_t item);

class SourceFile {
 public:
  SourceFile(const ImpactMap& map, NodeId file);

  [[nodiscard]] std::span<const Site> sites_of(std::string_view name) const;
  // The statements outside functions that bind it, in the module or in a class.
  [[nodiscard]] std::span<const uint32_t> definitions_of(std::string_view name) const;

  [[nodiscard]] bool ran(LineRange lines) const {
    return outside.overlaps(lines) || tested.overlaps(lines);
  }
  [[nodiscard]] bool ran(uint32_t statement) const { return ran(code[statement].lines); }
  [[nodiscard]] std::string_view lines_of(TestId test) const;  // Packed.
  [[nodiscard]] bool evaluates_notes() const { return sites_of("annotations").empty(); }
  // For an outermost function.
  [[nodiscard]] const Function& outline_of(uint32_t function) const;
  // Whether some test ran a function nested in it, which another test or an import had made.
  [[nodiscard]] bool may_outlive_test(uint32_t function) const;
  [[nodiscard]] LineRange body_of(uint32_t function) const { return code[function + 1].lines; }

  // "tests/test_cart.py::TestCart::test_total"
  [[nodiscard]] std::string test_id_of(const Statements& version, uint32_t statement) const;
  // Whether the map has tests in the class or function with this id.
  [[nodiscard]] bool has_tests_under(const std::string& test_id) const;

  NodeId id;
  std::string_view path;
  NodeRecord record;
  Statements code;
  Outline outline;
  LineEvidence evidence;
  LineSet outside;                      // Ran outside tests, or in set-up.
  std::map<TestId, LineSet> varied;     // What each test ran in one order only.
  LineSet tested;                       // Ran in some test.
  std::vector<uint32_t> functions;      // The outermost, as in the outline.
  std::vector<uint32_t> loading_calls;  // The simple statements outside functions that ran a call.
  std::map<std::string_view, std::vector<TestId>> test_functions;  // By id, without parameters.

 private:
  struct Occurrences {
    std::vector<Site> sites;
    std::vector<uint32_t> definitions;
  };

  tsl::robin_map<std::string_view, uint32_t, TextHash> numbers_;
  std::vector<Occurrences> occurrences_;
  std::vector<std::pair<TestId, std::string_view>> lines_by_test_;
};

// By its own name, or by one that the file imports it as.
bool names_module(const SourceFile& file, uint32_t statement, std::string_view module);

// Following names has cost more than it can save. What was found so far is incomplete.
struct OverBudget : std::exception {};

// Each file is decoded once, when it is first asked for. Any call may throw OverBudget.
class Sources {
 public:
  explicit Sources(const ImpactMap& map) : map_(&map) {}

  [[nodiscard]] const ImpactMap& map() const { return *map_; }
  // Whether it is Python whose statements and lines come from recordings alone.
  [[nodiscard]] bool can_follow(NodeId node, const NodeRecord& record) const;
  const SourceFile& operator[](NodeId file);
  const std::vector<NodeId>& files_naming(std::string_view name);
  bool has_module(std::string_view name) {
    return !files_naming(index_key(Indexed::module, name)).empty();
  }
  // `where` is Indexed::global or Indexed::member.
  const std::vector<Place>& definitions_of(std::string_view name, Indexed where);
  const std::vector<NodeId>& files_that_vary() {
    return files_naming(index_key(Indexed::varied, ""));
  }
  // Whether every binding of the variable is an import from outside the repository.
  bool is_foreign(const SourceFile& file, std::string_view variable);
  bool are_foreign_imports(const Statements& code, std::string_view path,
                           std::span<const uint32_t> definitions);
  // Whether each `a.b` of the statement whose `a` is global has such an `a`.
  bool has_foreign_roots_only(const SourceFile& file, uint32_t statement);
  // Whether some `a.b` of the statement may start at a module of the repository.
  bool may_name_through_module(const SourceFile& file, uint32_t statement);
  bool imports(NodeId importer, NodeId file);  // Directly, or by a name that it computes.
  // The files with `from module import *`, where the module is named as this file or its package.
  const std::vector<NodeId>& star_importers_of(NodeId file);

  // Work is counted and not timed, so that every machine decides alike. A unit takes about 10 ns.
  void spend(size_t units);

 private:
  const ImpactMap* map_;
  size_t spent_ = 0;
  tsl::robin_map<NodeId, std::unique_ptr<SourceFile>> files_;
  Memo<std::vector<Place>> definitions_;  // By key of the index.
  std::map<NodeId, std::vector<NodeId>> star_importers_;
  Memo<std::vector<NodeId>> files_by_name_;
  std::map<NodeId, std::set<NodeId>> importers_;
};

}  // namespace testsift
