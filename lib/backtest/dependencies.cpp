#include "lib/backtest/dependencies.h"

#include <fmt/ranges.h>

#include <cstdlib>

#include "lib/base/failure.h"
#include "lib/base/lists.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift::backtest {
namespace {

constexpr uintmax_t largest_copy = 64 << 20;

// A node_modules folder is rebuilt from links, as its own links may lead to workspace packages,
// which must be the scratch tree's, and as runners keep caches in it.
void mirror_packages(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const std::string name = entry.path().filename();
    if (name == ".cache" || name == ".tmp" || name.starts_with(".vite")) continue;
    if (entry.is_symlink()) {
      fs::copy_symlink(entry.path(), to / name);
    } else if (entry.is_directory() && (name == ".bin" || name.starts_with('@'))) {
      mirror_packages(entry.path(), to / name);
    } else {
      fs::create_symlink(entry.path(), to / name);
    }
  }
}

bool lend(const fs::path& from, const fs::path& to, bool is_asked_for) {
  if (fs::exists(fs::symlink_status(to))) return false;
  const bool is_folder = fs::is_directory(from);
  const bool is_environment = is_folder && fs::exists(from / "pyvenv.cfg");
  if (is_folder && from.filename() == "node_modules") {
    mirror_packages(from, to);
  } else if (is_asked_for || is_environment || (is_folder && from.filename() == "vendor")) {
    fs::create_directories(to.parent_path());
    fs::create_symlink(from, to);
  } else if (fs::is_regular_file(from) && fs::is_directory(to.parent_path()) &&
             fs::file_size(from) <= largest_copy) {
    fs::copy_file(from, to);
  } else {
    return false;
  }
  return true;
}

// The scratch tree's counterpart of a path in the user's. Nothing for any other path.
std::optional<std::string> counterpart(std::string_view path, const fs::path& user,
                                       const fs::path& scratch) {
  if (!path.starts_with('/')) return std::nullopt;
  std::error_code unreadable;
  const std::string real = fs::weakly_canonical(path, unreadable);
  if (!is_under(real, user.native())) return std::nullopt;
  return scratch.native() + real.substr(user.native().size());
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

// An editable install is a line of a .pth file, which PYTHONPATH outranks.
std::vector<std::string> editable_folders(const fs::path& environment) {
  std::vector<std::string> folders;
  for (const fs::path& version : entries_of(environment / "lib")) {
    for (const fs::path& file : entries_of(version / "site-packages")) {
      if (file.extension() != ".pth") continue;
      const std::string text = try_read_file(file).value_or("");
      for (const std::string_view line : split_lines(text)) folders.emplace_back(line);
    }
  }
  return folders;
}

std::vector<fs::path> python_environments(const fs::path& user,
                                          const std::vector<std::string>& lent) {
  std::vector<fs::path> environments;
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const char* active = std::getenv(name)) environments.emplace_back(active);
  }
  for (const std::string& path : lent) {
    if (fs::exists(user / path / "pyvenv.cfg")) environments.push_back(user / path);
  }
  return environments;
}

}  // namespace

std::vector<std::string> lend_ignored_paths(const Repository& user, const fs::path& scratch,
                                            const std::vector<std::string>& also) {
  std::vector<std::string> lent;
  for (const std::string& path : also) {
    if (!fs::exists(user.root() / path) || !lend(user.root() / path, scratch / path, true)) {
      throw Failure(fmt::format("cannot link {}: it is absent, or git tracks it", path),
                    "give --link an ignored file or folder that the tests need");
    }
    lent.push_back(path);
  }
  const std::string listing = Repository::output_of(
      user.start({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}));
  for (const std::string_view entry : split(listing, '\0')) {
    const std::string path = join_path("", entry);
    // Git lists what an ignored folder holds too, if that is where the rule is.
    const bool is_lent =
        std::ranges::any_of(lent, [&](const std::string& other) { return is_under(path, other); });
    if (!is_lent && lend(user.root() / path, scratch / path, false)) lent.push_back(path);
  }
  return lent;
}

void redirect_environment(const fs::path& user, const fs::path& scratch,
                          const std::vector<std::string>& lent) {
  std::map<std::string, std::vector<std::string>> search_paths;
  for (const char* name : {"PYTHONPATH", "NODE_PATH", "RUBYLIB", "PERL5LIB", "GOWORK"}) {
    const char* value = std::getenv(name);
    for (const std::string_view folder : split(value != nullptr ? value : "", ':')) {
      search_paths[name].push_back(
          counterpart(folder, user, scratch).value_or(std::string(folder)));
    }
  }
  for (const fs::path& environment : python_environments(user, lent)) {
    for (const std::string& folder : editable_folders(environment)) {
      if (auto ours = counterpart(folder, user, scratch)) {
        search_paths["PYTHONPATH"].push_back(std::move(*ours));
      }
    }
  }
  for (const auto& [name, folders] : search_paths) {
    setenv(name.c_str(), fmt::to_string(fmt::join(folders, ":")).c_str(), 1);
  }
  setenv("PWD", scratch.c_str(), 1);
  // `uv run` would install the scratch tree into the user's environment.
  setenv("UV_NO_SYNC", "1", 1);
}

}  // namespace testsift::backtest
