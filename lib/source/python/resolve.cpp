#include "lib/source/python/resolve.h"

#include <algorithm>
#include <array>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/model/python_standard_modules.h"
#include "lib/source/link/import_list.h"
#include "lib/source/python/imports.h"

namespace testsift {
namespace {

using Kind = Import::Kind;

// A compiled module's source usually bears its name.
constexpr std::array module_extensions{".py", ".pyi", ".pyx", ".pxd", ".c", ".cpp"};

bool is_python(std::string_view path) {
  return is_any_of(extension_of(path), {".py", ".pyi", ".pyx", ".pxd"});
}

bool is_test(std::string_view name) {
  return name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py";
}

bool declares(const Linker& linker, NodeId file, std::string_view what) {
  return std::ranges::any_of(linker.imports(file), [&](const Import& import) {
    return import.kind == Kind::declares && import.specifier == what;
  });
}

bool may_be_test(const Linker& linker, NodeId file) {
  return is_test(name_of(linker.index().path(file))) || declares(linker, file, declares_tests);
}

// pytest loads a plug-in by `-p` or an entry point, for every test. Hooks work in no other way,
// but fixtures can also be imported.
void link_plugins(Linker& linker, const NodeList& files) {
  const std::vector<bool> is_imported = linker.find_imported();
  NodeList plugins;
  std::ranges::copy_if(files, std::back_inserter(plugins), [&](NodeId file) {
    return name_of(linker.index().path(file)) != "conftest.py" && !may_be_test(linker, file) &&
           (declares(linker, file, declares_hooks) ||
            (declares(linker, file, declares_fixtures) && !is_imported[file]));
  });
  plugins = linker.bundle("pytest plug-ins", std::move(plugins));
  for (const NodeId file : files) {
    if (may_be_test(linker, file)) linker.link_all(file, plugins);
  }
}

// How far a dotted name leads from one folder.
struct Descent {
  NodeList files;
  size_t steps = 0;
  bool complete = false;
};

// Builds write these modules, which import nothing, so it is no matter that they are not tracked.
bool is_version_stamp(std::string_view name) {
  return is_any_of(name.substr(name.rfind('.') + 1), {"_version", "__version__", "version"});
}

class PythonLinker {
 public:
  PythonLinker(Linker& linker, const NodeList& files) : linker_(linker), index_(linker.index()) {
    ByText<bool> seen;
    for (const NodeId file : files) {
      std::string_view path = without_extension(index_.path(file));
      for (; !path.empty() && seen.emplace(path, true).second; path = folder_of(path)) {
        roots_[name_of(path)].push_back(folder_of(path));
      }
    }
  }

  void link(NodeId file) {
    const std::string_view path = index_.path(file);
    const std::string_view folder = folder_of(path);
    const bool is_init = name_of(without_extension(path)) == "__init__";
    link_to_package(file, enclosing_package(is_init ? folder_of(folder) : folder));
    if (declares(linker_, file, declares_tests)) linker_.mark_tests(file);
    if (may_be_test(linker_, file)) {
      linker_.link_all(
          file, conftests_.get(folder, [&] { return index_.all_above(folder, "conftest.py"); }));
    }
    for (const Import& import : linker_.imports(file)) {
      if (import.kind == Kind::prefix) link_prefix(file, import.specifier);
      if (import.kind != Kind::plain && import.kind != Kind::soft) continue;
      if (import.specifier.starts_with('.')) {
        link_relative(file, import);
      } else {
        link_absolute(file, import);
      }
    }
  }

 private:
  void link_to_package(NodeId file, const NodeList& inits) {
    for (const NodeId init : inits) {
      const auto [known, is_new] = memberships_.try_emplace(init);
      if (is_new) {
        known->second = linker_.hub(std::string(membership_hub) + std::string(index_.path(init)));
        linker_.link(known->second, init);
      }
      linker_.link(file, known->second);
    }
  }

  // Each file depends on the `__init__` above it, and through that on all the others above.
  const NodeList& enclosing_package(std::string_view folder) {
    return packages_.get(folder, [&] {
      NodeList files;
      append(files, index_.nearest(folder, "__init__.py"));
      append(files, index_.find(folder, "__init__.pyi"));
      return files;
    });
  }

  bool is_package(std::string_view folder) {
    const NodeList& inits = enclosing_package(folder);
    return !inits.empty() && folder_of(index_.path(inits.back())) == folder;
  }

  const NodeList& module_files(const std::string& stem) {
    return modules_.get(stem, [&] {
      NodeList files;
      for (const char* extension : module_extensions) append(files, index_.find(stem + extension));
      return files;
    });
  }

  // What follows a module is one of its attributes, so reaching a module completes any name.
  Descent descend(std::string_view root, std::string_view name) {
    Descent descent;
    std::string folder(root);
    while (!name.empty()) {
      std::string next = join_path(folder, take_until(name, '.'));
      const NodeList& module = module_files(next);
      append(descent.files, module);
      descent.complete = descent.complete || !module.empty();
      if (!index_.is_folder(next)) break;
      folder = std::move(next);
      append(descent.files, module_files(folder + "/__init__"));
      ++descent.steps;
      descent.complete = descent.complete || name.empty();
    }
    return descent;
  }

  std::span<const std::string_view> roots_of(std::string_view name) const {
    const auto found = roots_.find(take_until(name, '.'));
    return found == roots_.end() ? std::span<const std::string_view>() : found->second;
  }

  // A package is on sys.path only where a program puts it there. Its members are candidates, but
  // they neither shadow the standard library nor show that a name is ours.
  Resolution look_up(std::string_view name) {
    const std::string_view top = name.substr(0, name.find('.'));
    const bool standard = is_listed(top, python_standard_modules);
    NodeList files;
    bool complete = false;
    bool ours = false;
    for (const std::string_view root : roots_of(name)) {
      if (standard && !root.empty() && !enclosing_package(root).empty()) continue;
      const Descent descent = descend(root, name);
      append(files, descent.files);
      if (!root.empty() && is_package(root)) continue;
      complete = complete || (descent.complete && !descent.files.empty());
      ours = ours || (!descent.complete && (descent.steps > 1 || is_package(join_path(root, top))));
    }
    return {linker_.bundle("modules named " + std::string(name), std::move(files)),
            ours && !complete && !standard && !is_version_stamp(name)};
  }

  void link_absolute(NodeId file, const Import& import) {
    const std::string_view name = import.specifier;
    if (roots_of(name).empty()) return;
    linker_.link(file, import, absolute_.get(name, [&] { return look_up(name); }));
  }

  // Removes the leading dots of `name`, and returns the folder that they stand for.
  std::string_view take_anchor(NodeId file, std::string_view& name) const {
    std::string_view folder = index_.path(file);
    for (; name.starts_with('.'); name.remove_prefix(1)) folder = folder_of(folder);
    return folder;
  }

  void link_relative(NodeId file, const Import& import) {
    std::string_view name = import.specifier;
    const std::string_view folder = take_anchor(file, name);
    if (name.empty()) return;
    Descent descent = descend(folder, name);
    linker_.link(file, import,
                 {std::move(descent.files), !descent.complete && !is_version_stamp(name)});
  }

  void link_prefix(NodeId file, std::string_view prefix) {
    std::vector<std::string_view> roots;
    if (prefix.starts_with('.')) {
      roots.push_back(take_anchor(file, prefix));
    } else if (contains(prefix, ".")) {
      std::ranges::copy(roots_of(prefix), std::back_inserter(roots));
    } else {
      for (const auto& [name, folders] : roots_) {
        if (name.starts_with(prefix)) std::ranges::copy(folders, std::back_inserter(roots));
      }
      std::ranges::sort(roots);
    }
    std::string relative(prefix);
    std::ranges::replace(relative, '.', '/');
    for (const std::string_view root : roots) {
      const std::string start = root.empty() ? relative : std::string(root) + '/' + relative;
      linker_.link_all(file, prefixes_.get(start, [&] { return modules_starting_with(start); }));
    }
  }

  NodeList modules_starting_with(const std::string& start) {
    NodeList files;
    std::ranges::copy_if(index_.starting_with(start), std::back_inserter(files),
                         [&](NodeId file) { return is_python(index_.path(file)); });
    return linker_.bundle("modules " + start + '*', std::move(files));
  }

  Linker& linker_;
  const TreeIndex& index_;
  ByText<std::vector<std::string_view>> roots_;  // The folders in which a first name is found.
  Memo<NodeList> packages_;
  std::unordered_map<NodeId, NodeId> memberships_;
  Memo<NodeList> conftests_;
  Memo<NodeList> modules_;
  Memo<NodeList> prefixes_;
  Memo<Resolution> absolute_;
};

}  // namespace

void link_python(Linker& linker, const NodeList& files) {
  PythonLinker python(linker, files);
  for (const NodeId file : files) python.link(file);
  link_plugins(linker, files);
}

}  // namespace testsift
