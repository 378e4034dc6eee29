#include "lib/source/graph.h"

#include <array>
#include <map>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/c/resolve.h"
#include "lib/source/facts.h"
#include "lib/source/go/resolve.h"
#include "lib/source/java/resolve.h"
#include "lib/source/javascript/resolve.h"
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

// The files that a literal may name, whichever folder it is read from. A literal whose folders fit
// nothing, as when they are computed, is matched by its last component.
NodeList mentioned_files(Linker& linker, std::string_view literal) {
  const std::string name(name_of(literal));
  if (contains(name, "*")) return linker.matching('*' + std::string(without_leading_dots(literal)));
  const std::string suffix(without_leading_dots(literal));
  NodeList files = linker.index().ending_with(suffix);
  if (!files.empty()) return linker.bundle("files named " + suffix, std::move(files));
  append(files, linker.index().named(name));
  return linker.bundle("files named " + name, std::move(files));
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
          return mentioned_files(linker, import.specifier);
        }));
      }
    }
  }
  for (const Resolver& resolver : resolvers) {
    const NodeList& files = files_by_family[resolver.family];
    if (!files.empty()) resolver.link(linker, files);
  }
  linker.finish();
  return graph;
}

}  // namespace testsift
