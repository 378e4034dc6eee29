#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace testsift {

// One import as a file spells it. Only lib/source interprets it.
struct Import {
  // Maps store the numbers, so only append.
  enum class Kind : uint8_t {
    plain,     // A module that must exist.
    soft,      // Text that may name a module. It is no fault if it names none.
    prefix,    // Every module whose name starts like this: the rest is computed.
    computed,  // A module of whose name nothing is known.
    file,      // A path or glob relative to the importing file.
    mention,   // A literal that ends in a file's name, relative to a folder that is not known.
    symbol,    // A name that the language maps to a file by convention.
    declares,  // What the file says of itself, such as its package.
    alias,     // A rewriting of specifiers that a config file sets: "FROM\nTO".
    setup,     // What a config file has its runner load before the tests.
    literal,  // Like a mention, but any string will do, so it may be a namesake or one use of many.
  };

  Kind kind = Kind::plain;
  std::string specifier;
  uint32_t line = 0;

  static auto fields(auto& self) { return std::tie(self.kind, self.specifier, self.line); }
};

// A node of the import graph. Files come first, in path order, and hubs follow. A hub stands for
// a group, such as a Go package, so that n files that all see each other cost 2n edges, not n².
using NodeId = uint32_t;

// Starts the name of a hub whose importers are loaded after its target but cannot name what that
// defines, as a package's modules and its `__init__.py`.
inline constexpr std::string_view membership_hub = "members of ";

// What a node depends on.
struct Links {
  std::vector<NodeId> targets;  // Sorted and distinct, without the node itself.
  std::vector<NodeId> guesses;  // Those of `targets` that only an Import::Kind::literal names.
  // An import that seems to be of this repository but names no file. Such a file may depend on
  // any file of its family.
  std::string unresolved;
  // Lines that import a name computed at run time, of which nothing is known.
  std::vector<uint32_t> computed_lines;
  bool defines_tests = false;  // It reads like a test file, whatever its name.
};

// A literal such as "docs/*.md", which files that do not exist yet may fit.
struct MentionedGlob {
  std::string glob;
  NodeId file = 0;

  static auto fields(auto& self) { return std::tie(self.glob, self.file); }
};

struct ImportGraph {
  std::vector<std::string> hub_names;  // As `explain` shows them: "package ./internal/tax".
  std::vector<Links> links;            // By NodeId.
  std::vector<MentionedGlob> mentioned_globs;
};

}  // namespace testsift
