#include "lib/source/graph.h"

#include <algorithm>
#include <array>
#include <map>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/c/resolve.h"
#include "lib/source/facts.h"
#include "lib/source/go/resolve.h"
#include "lib/source/java/resolve.h"
#include "lib/source/javascript/resolve.h"
#include "lib/source/link/import_list.h"
#include "lib/source/link/linker.h"
#include "lib/source/python/resolve.h"
#include "lib/source/ruby/resolve.h"
#include "lib/source/rust/resolve.h"

namespace testsift {
namespace {

struct Resolver {
  Family family;
  void (*link)(Linker& linker, const NodeList& files);
};

constexpr std::array resolvers{
    Resolver{Family::python, link_python},
    Resolver{Family::go, link_go},
    Resolver{Family::javascript, link_javascript},
    Resolver{Family::ruby, link_ruby},
    Resolver{Family::java, link_java},
    Resolver{Family::rust, link_rust},
    Resolver{Family::c, link_c},
};

std::string glob_of(std::string_view literal) {
  return contains(name_of(literal), "*") ? '*' + std::string(without_leading_dots(literal)) : "";
}

// The files that a literal may name, whichever folder it is read from. A literal whose folders fit
// nothing, as when they are computed, is matched by its last component.
NodeList mentioned_files(const TreeIndex& index, std::string_view literal) {
  if (const std::string glob = glob_of(literal); !glob.empty()) return index.matching(glob);
  NodeList files = index.ending_with(without_leading_dots(literal));
  if (files.empty()) append(files, index.named(name_of(literal)));
  return files;
}

// A data file that nothing imports needs no guesses: every test runs for it, unless a recording or
// the config knows its readers.
NodeList guessed_files(Linker& linker, const std::string& literal,
                       const std::vector<bool>& is_imported) {
  NodeList files = mentioned_files(linker.index(), literal);
  if (!names_prose(literal)) std::erase_if(files, [&](NodeId file) { return !is_imported[file]; });
  return linker.bundle("files that may be " + literal, std::move(files));
}

// This comes last, to tell guesses from the edges that are sure.
void link_literals(const SourceTree& tree, Linker& linker, ImportGraph& graph) {
  const std::vector<bool> is_imported = linker.find_imported();
  Memo<NodeList> guesses;
  for (NodeId file = 0; file < tree.paths.size(); ++file) {
    NodeList guessed;
    for (const Import& import : tree.imports[file]) {
      if (import.kind != Import::Kind::literal) continue;
      const std::string& literal = import.specifier;
      append(guessed,
             guesses.get(literal, [&] { return guessed_files(linker, literal, is_imported); }));
      if (const std::string glob = glob_of(literal); !glob.empty() && names_prose(literal)) {
        graph.mentioned_globs.push_back({as_fnmatch(glob), file});
      }
    }
    Links& links = graph.links[file];
    std::erase_if(guessed, [&](NodeId node) { return std::ranges::count(links.targets, node); });
    std::ranges::sort(guessed);
    linker.link_all(file, guessed);
    links.guesses = std::move(guessed);
  }
}

}  // namespace

ImportGraph link_imports(const SourceTree& tree) {
  ImportGraph graph;
  Linker linker(tree, graph);
  std::map<Family, NodeList> files_by_family;
  Memo<NodeList> mentions;
  for (NodeId file = 0; file < tree.paths.size(); ++file) {
    files_by_family[family_of(tree.paths[file])].push_back(file);
    for (const Import& import : tree.imports[file]) {
      if (import.kind == Import::Kind::computed) {
        graph.links[file].computed_lines.push_back(import.line);
      } else if (import.kind == Import::Kind::mention) {
        linker.link_all(file, mentions.get(import.specifier, [&] {
          return linker.bundle("files named " + import.specifier,
                               mentioned_files(linker.index(), import.specifier));
        }));
      }
    }
  }
  for (const Resolver& resolver : resolvers) {
    const NodeList& files = files_by_family[resolver.family];
    if (!files.empty()) resolver.link(linker, files);
  }
  link_literals(tree, linker, graph);
  linker.finish();
  return graph;
}

}  // namespace testsift
