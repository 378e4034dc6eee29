#include "lib/source/ruby/resolve.h"

#include <algorithm>
#include <map>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/source/link/import_list.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// The standard libraries whose names projects often give to files of their own.
constexpr std::string_view standard_libraries =
    " base64 benchmark csv date digest erb fileutils json logger monitor openssl pathname set"
    " singleton socket tempfile time timeout uri yaml ";

// The same for `HTMLParser` and `html_parser`, however an inflector spells its acronyms.
std::string squashed(std::string_view name) {
  std::string key = lower_case(name);
  std::erase(key, '_');
  return key;
}

bool is_usual_load_path(std::string_view folder) {
  return is_any_of(name_of(folder), {"", "lib", "spec", "test", "tests", "src"}) ||
         name_of(folder_of(folder)) == "app";
}

bool drives_rails_routes(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view part) {
    return is_any_of(part,
                     {"controllers", "features", "integration", "requests", "system", "views"});
  });
}

class RubyLinker {
 public:
  RubyLinker(Linker& linker, const NodeList& files) : linker_(linker), index_(linker.index()) {
    for (const NodeId file : files) {
      by_constant_[squashed(name_of(without_extension(index_.path(file))))].push_back(file);
    }
  }

  void link(NodeId file) {
    const std::string_view path = index_.path(file);
    for (const Import& import : linker_.imports(file)) {
      const std::string& name = import.specifier;
      if (import.kind == Kind::plain) linker_.link(file, import, resolve(folder_of(path), name));
      if (import.kind == Kind::file) link_glob(file, name);
      if (import.kind == Kind::symbol) {
        linker_.link_all(file, constants_.get(name, [&] { return defining(name); }));
      }
    }
    if (path.ends_with("_spec.rb")) link_rspec_options(file);
    if (path.ends_with("_spec.rb") || path.ends_with("_test.rb")) link_rails(file);
  }

 private:
  NodeList defining(const std::string& constant) {
    const auto found = by_constant_.find(squashed(constant));
    if (found == by_constant_.end()) return {};
    return linker_.bundle("files that may define " + constant, found->second);
  }

  // "./a" is relative to the file after `require_relative`, and to some folder above otherwise.
  Resolution resolve(std::string_view folder, const std::string& name) {
    if (!name.starts_with('.')) return searched_.get(name, [&] { return search(name); });
    NodeList files;
    for (const std::string_view start : folders_upward(folder)) {
      for (const char* ending : {".rb", ""}) append(files, index_.find(start, name + ending));
      if (!files.empty()) return {files};
    }
    return {.missing = true};
  }

  // A file off the usual load paths is a candidate for a name that nothing else explains.
  Resolution search(const std::string& name) {
    NodeList usual;
    NodeList others;
    const std::string suffix =
        extension_of(name) == ".rb" || extension_of(name) == ".rake" ? name : name + ".rb";
    for (const NodeId file : index_.ending_with(suffix)) {
      const std::string_view path = index_.path(file);
      const std::string_view root = folder_of(path.substr(0, path.size() - suffix.size()));
      (is_usual_load_path(root) ? usual : others).push_back(file);
    }
    if (usual.empty() && !is_listed(name, standard_libraries)) usual = others;
    // A plug-in shares its host's folder, as in `lib/rack/ours`, but only the host has `rack.rb`.
    const std::string gem = name.substr(0, name.find('/'));
    const bool missing =
        usual.empty() && gem != name && !index_.ending_with("lib/" + gem + ".rb").empty();
    return {linker_.bundle("files named " + suffix, std::move(usual)), missing};
  }

  void link_glob(NodeId file, std::string_view glob) {
    const std::string_view folder = folder_of(index_.path(file));
    if (glob.starts_with('.')) {
      linker_.link_all(file, linker_.matching(join_path(folder, glob)));
      return;
    }
    if (glob.starts_with("*/")) glob.remove_prefix(2);
    linker_.link_all(file, linker_.matching_anywhere(glob));
  }

  void link_rspec_options(NodeId spec) {
    for (const NodeId options : index_.all_above(folder_of(index_.path(spec)), ".rspec")) {
      const std::string_view path = index_.path(options);
      linker_.link_all(spec, required_by_options_.get(path, [&] {
        const std::string text = linker_.read(options);
        NodeList files;
        bool required = false;
        for (std::string_view word : words_of(text, " \t\r\n=\"'")) {
          if (word.starts_with("-r")) {
            word.remove_prefix(2);
            required = true;
          }
          if (word.empty()) continue;
          if (required) append(files, resolve(folder_of(path), std::string(word)).targets);
          required = word == "--require";
        }
        return files;
      }));
    }
  }

  // Rails loads its config for every test, and finds controllers and views by their routes.
  void link_rails(NodeId test) {
    const std::string_view path = index_.path(test);
    const auto application = find_application(folder_of(path));
    if (!application) return;
    const std::string_view root = *application;
    linker_.link_all(test, linker_.matching(join_path(root, "config/*.rb")));
    if (!drives_rails_routes(path.substr(root.size()))) return;
    for (const char* glob : {"app/controllers/*", "app/helpers/*", "app/views/*"}) {
      linker_.link_all(test, linker_.matching(join_path(root, glob)));
    }
  }

  [[nodiscard]] std::optional<std::string_view> find_application(std::string_view folder) const {
    for (const std::string_view root : folders_upward(folder)) {
      if (index_.find(root, "config/application.rb")) return root;
    }
    return std::nullopt;
  }

  Linker& linker_;
  const TreeIndex& index_;
  std::map<std::string, NodeList> by_constant_;
  Memo<NodeList> constants_;
  Memo<Resolution> searched_;
  Memo<NodeList> required_by_options_;
};

}  // namespace

void link_ruby(Linker& linker, const NodeList& files) {
  RubyLinker ruby(linker, files);
  for (const NodeId file : files) ruby.link(file);
}

}  // namespace testsift
