#include "formats/coverage/go_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

struct Block {
  std::string_view file;
  LineRange lines;
  bool ran = false;
};

bool take_number(std::string_view& text, char ender, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end == text.end() || *end != ender) return false;
  text = {end + 1, text.end()};
  return true;
}

std::optional<Block> parse_block(std::string_view line) {
  const size_t colon = line.rfind(':');
  if (colon == 0 || colon == std::string_view::npos) return std::nullopt;
  Block block{.file = line.substr(0, colon)};
  line.remove_prefix(colon + 1);
  uint32_t unused = 0;
  if (!take_number(line, '.', block.lines.first) || !take_number(line, ',', unused) ||
      !take_number(line, '.', block.lines.last) || !take_number(line, ' ', unused) ||
      !take_number(line, ' ', unused) || line.empty() ||
      line.find_first_not_of("-0123456789") != std::string_view::npos || block.lines.first == 0 ||
      block.lines.first > block.lines.last || block.lines.last > highest_line) {
    return std::nullopt;
  }
  block.ran = line != "0";  // A counter that overflowed was certainly reached.
  return block;
}

}  // namespace

GoProfile parse_go_profile(std::string_view text, std::string_view label) {
  const auto refuse = [&](std::string_view problem) {
    return Failure(fmt::format("{} is not a complete Go cover profile: {}", label, problem),
                   "write it again with `go test -coverpkg=./... -coverprofile=FILE`");
  };
  if (!text.starts_with("mode: ")) throw refuse("it does not start with `mode:`");
  if (!text.ends_with('\n')) throw refuse("its last line is cut short");

  GoProfile profile;
  auto file = profile.end();
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.empty() || line.starts_with("mode: ")) continue;  // Profiles may be concatenated.
    const std::optional<Block> block = parse_block(line);
    if (!block) throw refuse(fmt::format("line {} is no block", number));
    if (file == profile.end() || file->first != block->file) {
      file = profile.try_emplace(std::string(block->file)).first;
    }
    if (block->ran) file->second.add(block->lines);
  }
  return profile;
}

bool is_go_test_name(std::string_view name) {
  const bool is_identifier = std::ranges::all_of(name, [](unsigned char letter) {
    return letter >= 0x80 || letter == '_' || std::isalnum(letter) != 0;
  });
  return is_identifier &&
         (name.starts_with("Test") || name.starts_with("Example") || name.starts_with("Fuzz"));
}

std::string go_module_path(std::string_view go_mod) {
  bool follows = false;  // The path may be in a block: module ( \n PATH \n ).
  for (std::string_view line : split_lines(go_mod)) {
    line = trim(line.substr(0, line.find("//")));
    if (!follows && line.substr(0, line.find_first_of(" \t(\"")) == "module") {
      follows = true;
      line.remove_prefix(std::string_view("module").size());
    }
    const size_t start = line.find_first_not_of(" \t(\"`");
    if (!follows || start == std::string_view::npos) continue;
    line.remove_prefix(start);
    return std::string(line.substr(0, line.find_first_of(" \t)\"`")));
  }
  return {};
}

void GoModules::add(std::string_view folder, std::string_view go_mod) {
  if (std::string path = go_module_path(go_mod); !path.empty()) {
    modules_.emplace(folder, std::move(path));
  }
}

std::vector<std::string> GoModules::places_of(std::string_view import_path) const {
  std::vector<std::string> places;
  for (const auto& [folder, path] : modules_) {
    if (is_under(import_path, path)) {
      places.push_back(join_path(folder, import_path.substr(path.size())));
    }
  }
  return places;
}

}  // namespace testsift
