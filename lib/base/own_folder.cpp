#include "lib/base/own_folder.h"

#include <vector>

#include "lib/base/locked_file.h"

namespace testsift {

void ignore_own_folder(const fs::path& file) {
  const fs::path folder = file.parent_path();
  if (folder.filename() != ".testsift") return;
  std::error_code reported_by_write;
  const fs::path rules = folder / ".gitignore";
  if (!fs::is_regular_file(fs::symlink_status(rules, reported_by_write)))
    replace_file(rules, "*\n");
}

fs::path make_own_folder(const fs::path& checkout, const fs::path& inside) {
  fs::path folder = checkout / ".testsift";
  ignore_own_folder(folder / ".gitignore");
  for (const fs::path& name : inside) {
    folder /= name;
    if (fs::is_symlink(folder)) fs::remove(folder);
    fs::create_directory(folder);
  }
  return folder;
}

void remove_links_below(const fs::path& folder) {
  std::error_code gone;  // Another process may be at work here.
  std::vector<fs::path> links;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink(gone) || entry.is_other(gone)) links.push_back(entry);
  }
  for (const fs::path& link : links) fs::remove(link);
}

}  // namespace testsift
