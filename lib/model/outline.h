// What a file's syntax says, reduced to hashes so that two versions compare without their text.
//
//   code_hash equal                       -> only comments and layout differ
//   else declaration_hash equal           -> only function bodies differ; `functions` pair up
//                                            by position, and body_hash tells which
//   else                                  -> a declaration changed
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "lib/model/lines.h"

namespace testsift {

// Why a function's work may outlive the test that ran it. Maps store the numbers, so only append.
enum class Sharing : uint8_t {
  none,
  cached,        // A caching decorator or wrapper, or a run-once guard.
  fixture,       // Set-up that serves several tests.
  writes_state,  // It writes to module, class or captured state.
  initialiser,   // It runs when the program or module starts.
};

// An outermost function or method. What is nested in it belongs to its body.
struct Function {
  std::string name;  // Qualified by its classes: "Cart.total".
  // The lines that coverage marks only when the body runs. Empty (first == 0) if the body has no
  // line of its own, as in `def f(): return 1`, where defining and running look the same.
  LineRange body;
  // The lines of the first statement, of which every call marks at least one. Empty if unsure.
  LineRange entry;
  uint64_t body_hash = 0;
  Sharing sharing = Sharing::none;
  // It shares, and calls code that it was handed, so its callees need not be among its imports.
  bool calls_given_code = false;
  bool is_wrapped = false;  // Something else keeps its result, so reusing that does not run it.
  // The lines on which it stores what it shares, if each runs only when it does store.
  std::vector<uint32_t> storing_lines;
  bool consults_state = false;  // It looks at shared state, and so may reuse what it finds.
  // It writes to nothing but its own variables, from functions nested in it. Stored as a Trait.
  bool writes_to_closure_only = false;

  static auto fields(auto& self) {
    return std::tie(self.name, self.body, self.entry, self.body_hash, self.sharing,
                    self.calls_given_code, self.is_wrapped, self.storing_lines,
                    self.consults_state);
  }
};

enum class Parse : uint8_t { no_grammar, failed, parsed };

struct Outline {
  Parse parse = Parse::no_grammar;
  uint32_t line_count = 0;
  uint64_t code_hash = 0;
  // Everything outside function bodies, and whatever in a body acts without the body running.
  uint64_t declaration_hash = 0;
  std::vector<Function> functions;  // In source order.
  // Statements outside functions that call something. What they compute stays for later tests.
  std::vector<LineRange> loading_calls;
  // Names that those calls take as values, as `defaultdict(rate)` does. Sorted and distinct.
  std::vector<std::string> handed_names;
  bool starts_processes = false;
  std::vector<uint32_t> process_lines;  // Those that say so, other than a plain `import name`.
  bool holds_tests = false;  // Tests that file names do not reveal: Rust's #[test], doctests.

  static auto fields(auto& self) {
    return std::tie(self.parse, self.line_count, self.code_hash, self.declaration_hash,
                    self.functions, self.loading_calls, self.handed_names, self.starts_processes,
                    self.process_lines, self.holds_tests);
  }
};

}  // namespace testsift
