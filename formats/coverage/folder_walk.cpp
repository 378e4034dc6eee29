// std::filesystem's walk takes longer than reading the 50,000 reports that it finds.
#include "formats/coverage/folder_walk.h"

#include <dirent.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <set>
#include <utility>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/parallel.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

// Each path starts with the top folder as it was given.
struct Listing {
  std::vector<std::string> files;
  std::vector<std::string> folders;
  std::vector<std::string> linked_folders;
  std::vector<std::string> others;  // Pipes, devices and links that lead nowhere.
};

// macOS writes a `._` twin of each file when it packs a folder.
bool is_passed_over(std::string_view name) {
  return name.starts_with("._") || is_listed(name, ". .. .git node_modules");
}

void list_folder(const std::string& folder, Listing& listing) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  while (stream) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr && errno == 0) return;
    if (entry == nullptr) break;
    if (is_passed_over(entry->d_name)) continue;
    std::string path = folder + entry->d_name;
    std::error_code broken;
    if (entry->d_type == DT_DIR) {
      listing.folders.push_back(std::move(path) + '/');
    } else if (entry->d_type == DT_REG || fs::is_regular_file(path, broken)) {
      listing.files.push_back(std::move(path));
    } else if (fs::is_directory(path, broken)) {
      (fs::is_symlink(path) ? listing.linked_folders : listing.folders).push_back(path + '/');
    } else {
      listing.others.push_back(std::move(path));
    }
  }
  throw Failure(fmt::format("cannot list {}: {}", folder, std::strerror(errno)),
                "check its permissions");
}

// Lists `all.folders` and those below them, a level at a time.
void list_folders(Listing& all, const std::set<std::string>& repeats) {
  while (!all.folders.empty()) {
    std::erase_if(all.folders, [&](const std::string& folder) { return repeats.contains(folder); });
    const std::vector<std::string> level = std::exchange(all.folders, {});
    std::vector<Listing> found(worker_count());
    parallel_for(level.size(),
                 [&](size_t index, size_t worker) { list_folder(level[index], found[worker]); });
    for (Listing& part : found) {
      for (const auto kind :
           {&Listing::files, &Listing::folders, &Listing::linked_folders, &Listing::others}) {
        std::ranges::move(part.*kind, std::back_inserter(all.*kind));
      }
    }
  }
}

Listing list_tree(const std::string& top) {
  Listing all{.folders = {top}};
  const std::string real_top = fs::canonical(top).relative_path();
  std::set<std::string, std::less<>> walked = {real_top};
  std::set<std::string> repeats;  // Folders that were walked under another name.
  const auto is_in_walked = [&](std::string_view real) {
    while (!real.empty() && !walked.contains(real)) real = folder_of(real);
    return walked.contains(real);
  };
  while (!all.folders.empty()) {
    list_folders(all, repeats);
    std::ranges::sort(all.linked_folders);
    for (std::string& link : std::exchange(all.linked_folders, {})) {
      const std::string real = fs::canonical(link).relative_path();
      if (is_in_walked(real) || is_under(real_top, real)) continue;
      for (auto below = walked.lower_bound(real + '/');
           below != walked.end() && is_under(*below, real); ++below) {
        repeats.insert(link + below->substr(real.size() + 1) + '/');
      }
      walked.insert(real);
      all.folders.push_back(std::move(link));
    }
  }
  return all;
}

}  // namespace

std::vector<std::string> files_under(const std::string& folder,
                                     const std::function<bool(const std::string& path)>& accepts) {
  const std::string top = folder.ends_with('/') ? folder : folder + '/';
  Listing all = list_tree(top);
  if (const auto other = std::ranges::find_if(all.others, accepts); other != all.others.end()) {
    throw Failure(fmt::format("{} is named like a report, but is a pipe or a broken link", *other),
                  "put the report there, or remove it");
  }
  parallel_for(all.files.size(), [&](size_t index, size_t) {
    std::string& path = all.files[index];
    path.erase(0, accepts(path) ? top.size() : path.size());
  });
  std::erase(all.files, "");
  std::ranges::sort(all.files);
  return std::move(all.files);
}

}  // namespace testsift
