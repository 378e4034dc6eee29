#include "lib/source/c/resolve.h"

#include <algorithm>

#include "lib/base/paths.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// A header that the build makes from a template stands for that template.
Resolution find_on_include_path(Linker& linker, const std::string& include) {
  const TreeIndex& index = linker.index();
  const std::string suffix = join_path("", without_leading_dots(include));
  NodeList files;
  for (const char* ending : {"", ".in", ".cmake", ".cmakein"}) {
    append(files, index.ending_with(suffix + ending));
  }
  const std::string_view top = std::string_view(suffix).substr(0, suffix.find('/'));
  const bool ours = top == suffix || include.starts_with('.') || !index.folders_named(top).empty();
  const bool missing = ours && files.empty();
  return {linker.bundle("files named " + suffix, std::move(files)), missing};
}

// Who includes a header uses what its namesake defines.
NodeList namesake_sources(Linker& linker, std::string_view stem) {
  NodeList files;
  for (const char* extension : {".c", ".cc", ".cpp", ".cxx", ".c++"}) {
    append(files, linker.index().named(std::string(stem) + extension));
  }
  return linker.bundle("sources named " + std::string(stem), std::move(files));
}

}  // namespace

void link_c(Linker& linker, const NodeList& files) {
  const TreeIndex& index = linker.index();
  Memo<Resolution> searched;
  Memo<NodeList> sources;
  for (const NodeId file : files) {
    const std::string_view path = index.path(file);
    if (extension_of(path).starts_with(".h")) {
      const std::string_view stem = name_of(without_extension(path));
      linker.link_all(file, sources.get(stem, [&] { return namesake_sources(linker, stem); }));
    }
    for (const Import& import : linker.imports(file)) {
      if (import.kind != Kind::plain && import.kind != Kind::soft) continue;
      std::string include = import.specifier;
      std::ranges::replace(include, '\\', '/');
      const auto beside = index.find(folder_of(path), include);
      if (beside && import.kind == Kind::plain) {
        linker.link(file, *beside);
      } else {
        linker.link(file, import,
                    searched.get(include, [&] { return find_on_include_path(linker, include); }));
      }
    }
  }
}

}  // namespace testsift
