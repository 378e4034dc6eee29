#include "lib/runners/pytest/detect.h"

#include <algorithm>
#include <array>
#include <set>

#include "lib/base/paths.h"
#include "lib/base/text.h"
#include "lib/runners/runner.h"

namespace testsift {
namespace {

struct Sign {
  std::string_view file;
  std::string_view text;
};

constexpr auto pytest_settings = std::to_array<Sign>({{"pytest.ini", ""},
                                                      {".pytest.ini", ""},
                                                      {"pytest.toml", ""},
                                                      {".pytest.toml", ""},
                                                      {"pyproject.toml", "[tool.pytest"},
                                                      {"tox.ini", "[pytest]"},
                                                      {"setup.cfg", "[tool:pytest]"}});
constexpr auto manifests = std::to_array<Sign>(
    {{"pyproject.toml", ""}, {"setup.py", ""}, {"setup.cfg", ""}, {"Pipfile", ""}});

std::set<std::string> folders_showing(const Checkout& checkout, std::span<const Sign> signs) {
  std::set<std::string> folders;
  for (const Sign& sign : signs) {
    for (const std::string& folder : checkout.folders_with(sign.file)) {
      if (contains(checkout.text_of(join_path(folder, sign.file)), sign.text)) {
        folders.insert(folder);
      }
    }
  }
  return folders;
}

}  // namespace

std::vector<Suite> detect_pytest(const Checkout& checkout) {
  const std::set<std::string> configured = folders_showing(checkout, pytest_settings);
  const std::set<std::string> projects = folders_showing(checkout, manifests);
  const TestConvention& convention = find_runner("pytest")->convention;

  std::set<std::string> roots;
  for (const std::string& file : checkout.files) {
    if (!file.ends_with(".py") || convention.never.matches(file) || is_foreign(file)) continue;
    const auto holds_file = [&](const std::string& folder) { return is_under(file, folder); };
    // In sorted order, the last folder that holds a file is the nearest.
    const auto settings = std::find_if(configured.rbegin(), configured.rend(), holds_file);
    const auto project = std::find_if(projects.rbegin(), projects.rend(), holds_file);
    if (settings != configured.rend()) {
      roots.insert(*settings);  // They may name test files in their own way.
    } else if (convention.names.matches(file) && contains(checkout.text_of(file), "def test")) {
      roots.insert(project != projects.rend() ? *project : "");
    }
  }
  std::vector<Suite> suites;
  suites.reserve(roots.size());
  for (const std::string& root : roots) suites.push_back({.root = root});
  return suites;
}

}  // namespace testsift
