#include "lib/source/javascript/specifiers.h"

#include <algorithm>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

// Node's own modules, and those that SvelteKit makes up.
constexpr std::string_view builtins =
    " $app $env assert async_hooks buffer bun child_process cluster console constants crypto dgram"
    " diagnostics_channel dns domain events fs http http2 https inspector module net os path"
    " perf_hooks process punycode querystring readline repl stream string_decoder timers tls"
    " trace_events tty url util v8 vm wasi worker_threads zlib ";

constexpr std::string_view alias_marks = "@~#$";

// Drops webpack's loaders, and a query or fragment.
std::string_view without_decoration(std::string_view specifier) {
  specifier.remove_prefix(specifier.rfind('!') + 1);
  return specifier.substr(0, specifier.find_first_of("?#", 1));
}

std::string_view package_name(std::string_view specifier) {
  const size_t slash = specifier.find('/');
  const bool scoped = specifier.starts_with('@') && slash != std::string_view::npos;
  return specifier.substr(0, scoped ? specifier.find('/', slash + 1) : slash);
}

}  // namespace

Specifiers::Specifiers(Linker& linker, Projects& projects)
    : linker_(linker), index_(linker.index()), projects_(projects), modules_(index_) {}

Resolution Specifiers::resolve(std::string_view folder, std::string_view specifier) {
  specifier = without_decoration(specifier);
  if (specifier.empty()) return {};
  if (is_relative(specifier)) {
    const std::string path = join_path(folder, specifier);
    NodeList files = at(path);
    const bool missing = files.empty() && !contains(path, "node_modules/");
    return {std::move(files), missing};
  }
  const Project& project = projects_.around(folder);
  return bare_.get(std::string(project.folder) + '\n' + std::string(specifier),
                   [&] { return resolve_bare(project, specifier); });
}

NodeList Specifiers::at(const std::string& path) {
  return paths_.get(path, [&] {
    NodeList files = modules_.at(path);
    const auto manifest = index_.is_folder(path) ? index_.find(path, "package.json") : std::nullopt;
    if (manifest) append(files, package_entry(*manifest, "."));
    // Jest swaps a module for its namesake in the `__mocks__` folder beside it.
    for (size_t i = 0, count = files.size();
         i < count && !index_.folders_named("__mocks__").empty(); ++i) {
      if (files[i] >= index_.under("").size()) continue;
      const std::string_view real = index_.path(files[i]);
      const std::string mocks = join_path(folder_of(real), "__mocks__");
      append(files, modules_.at(join_path(mocks, name_of(real))));
      append(files, modules_.at(join_path(mocks, name_of(path))));
    }
    return files;
  });
}

Resolution Specifiers::resolve_bare(const Project& project, std::string_view specifier) {
  const std::string_view name = package_name(specifier);
  Resolution found;
  bool aliased = false;
  for (const Alias& alias : project.aliases) {
    const auto path = substitute(alias.from, alias.to, specifier);
    if (!path) continue;
    append(found.targets, at(*path));
    aliased = aliased || (alias.from != "*" && !contains(*path, "node_modules/"));
  }
  for (const NodeId manifest : projects_.packages_named(name)) {
    append(found.targets,
           package_entry(manifest, '.' + std::string(specifier.substr(name.size()))));
  }
  for (const std::string_view installed : index_.folders_named("node_modules")) {
    if (is_under(project.folder, folder_of(installed)) || is_under(installed, project.folder)) {
      append(found.targets, at(join_path(installed, specifier)));
    }
  }
  const bool foreign =
      contains(specifier, ":") || is_listed(name, builtins) || projects_.is_declared(name);
  if (found.targets.empty() && !foreign) {
    found = guesses_.get(specifier, [&] { return guess(specifier); });
    found.missing = (found.missing && !projects_.is_in_declared_scope(name)) ||
                    (aliased && found.targets.empty());
  }
  if (specifier.starts_with("node:")) take_until(specifier, ':');
  for (const std::string_view mocks : index_.folders_named("__mocks__")) {
    append(found.targets, modules_.at(join_path(mocks, specifier)));
  }
  return found;
}

// For an alias that a config sets in a way that cannot be read. "@ui/a" may stand for "ui/a" or,
// failing that, for "a" in any folder.
Resolution Specifiers::guess(std::string_view specifier) {
  const size_t marks = std::min(specifier.find_first_not_of(alias_marks), specifier.size());
  const std::string_view path = without_leading_dots(specifier.substr(marks));
  std::string_view tail = path;
  const std::string_view head = take_until(tail, '/');
  NodeList files = modules_.ending_with(path);
  if (files.empty() && !tail.empty()) files = modules_.ending_with(tail);
  const bool like_a_package =
      marks == 0 ? !specifier.starts_with('/')
                 : specifier.starts_with('@') && path.size() + 1 == specifier.size();
  const bool ours = !like_a_package || !index_.folders_named(head).empty();
  const bool missing = ours && files.empty();
  return {linker_.bundle("modules named " + std::string(specifier), std::move(files)), missing};
}

NodeList Specifiers::package_entry(NodeId manifest, const std::string& subpath) {
  const std::string_view package = folder_of(index_.path(manifest));
  NodeList files = modules_.at(join_path(package, subpath == "." ? "index" : subpath));
  bool exported = false;
  bool untraced = false;
  for (const Manifest::Export& entry : projects_.manifest(manifest).exports) {
    const auto target = substitute(entry.subpath, entry.target, subpath);
    if (!target) continue;
    NodeList named = modules_.at(join_path(package, *target));
    if (named.empty()) named = sources_of(package, *target);
    exported = true;
    untraced = untraced || named.empty();
    append(files, named);
  }
  if (!exported && subpath != ".") append(files, sources_of(package, subpath));
  if (untraced || files.empty()) append(files, whole_package(package));
  return files;
}

// "dist/esm/a.js" is most likely built from "src/a.ts", or from "src/esm/a.ts".
NodeList Specifiers::sources_of(std::string_view package, std::string_view built) {
  NodeList files;
  for (built = without_leading_dots(built); files.empty() && !built.empty();
       take_until(built, '/')) {
    for (const char* sources : {"src", "source", "lib"}) {
      append(files, modules_.at(join_path(join_path(package, sources), built)));
    }
    // Only the names of output formats may be dropped after the first folder.
    const std::string_view next = built.substr(0, built.find('/'));
    if (!is_any_of(next, {"build", "cjs", "commonjs", "dist", "es", "esm", "lib", "out", "src",
                          "types", "umd"}))
      break;
  }
  return files;
}

NodeList Specifiers::whole_package(std::string_view package) {
  return packages_.get(package, [&] {
    NodeList files;
    for (const NodeId file : index_.under(package)) {
      const std::string_view inside = index_.path(file).substr(package.size());
      if (!is_test_script(inside) && (is_script(inside) || contains(inside, "src/")))
        files.push_back(file);
    }
    return linker_.bundle("sources of " + dotted_folder(package), std::move(files));
  });
}

NodeList Specifiers::resolve_glob(std::string_view folder, std::string_view glob) {
  if (is_relative(glob)) return linker_.matching(join_path(folder, glob));
  NodeList files;
  for (const Alias& alias : projects_.around(folder).aliases) {
    if (const auto path = substitute(alias.from, alias.to, glob))
      append(files, linker_.matching(*path));
  }
  if (!files.empty()) return files;
  glob.remove_prefix(std::min(glob.find_first_not_of("@~#$/"), glob.size()));
  return linker_.matching_anywhere(glob);
}

NodeList Specifiers::from_any_root(std::string_view folder, std::string_view path) const {
  NodeList files;
  for (const std::string_view root : folders_upward(folder)) {
    append(files, modules_.at(join_path(root, path)));
  }
  return files;
}

}  // namespace testsift
