#include "formats/coverage/go_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "lib/base/encoding.h"
#include "lib/base/failure.h"
#include "lib/base/paths.h"
#include "lib/base/text.h"

namespace testsift {
namespace {

struct Block {
  LineRange lines;
  bool ran = false;
};

// Numbers too large for a line all come out as one such number.
bool take_number(std::string_view& text, char ender, uint32_t& number) {
  size_t size = 0;
  for (number = 0; size < text.size() && static_cast<uint8_t>(text[size] - '0') < 10; ++size) {
    number = std::min(number * 10 + (text[size] - '0'), highest_line + 1);
  }
  if (size == 0 || size == text.size() || text[size] != ender) return false;
  text.remove_prefix(size + 1);
  return true;
}

// "7.24,10.2 1 0"
std::optional<Block> parse_block(std::string_view text) {
  Block block;
  uint32_t unused = 0;
  const auto is_of_count = [](char c) { return c == '-' || (c >= '0' && c <= '9'); };
  if (!take_number(text, '.', block.lines.first) || !take_number(text, ',', unused) ||
      !take_number(text, '.', block.lines.last) || !take_number(text, ' ', unused) ||
      !take_number(text, ' ', unused) || text.empty() || !std::ranges::all_of(text, is_of_count) ||
      block.lines.first == 0 || block.lines.first > block.lines.last ||
      block.lines.last > highest_line) {
    return std::nullopt;
  }
  block.ran = text != "0";  // A counter that overflowed was certainly reached.
  return block;
}

bool is_mode_line(std::string_view line) {
  return line.starts_with("mode: ") && is_listed(line.substr(6), "set count atomic");
}

}  // namespace

void read_go_profile(std::string_view text, std::string_view label,
                     const std::function<void(std::string_view, const LineSet&)>& take) {
  const auto refuse = [&](std::string_view problem) {
    return Failure(fmt::format("{} is not a complete Go cover profile: {}", label, problem),
                   "write it again with `go test -coverpkg=./... -coverprofile=FILE`");
  };
  if (!trim(text).starts_with("mode:")) throw refuse("it does not start with `mode:`");
  std::string_view file;  // With its colon.
  LineSet lines;
  const auto start_file = [&](std::string_view next) {
    if (!file.empty()) take(file.substr(0, file.size() - 1), lines);
    file = next;
    lines.clear();
  };
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_until(text, '\n');
    // Nearly every line is like the one before.
    std::optional<Block> block = !file.empty() && line.starts_with(file)
                                     ? parse_block(line.substr(file.size()))
                                     : std::nullopt;
    if (!block) {
      line = trim(without_utf8_mark(line));  // Profiles may be concatenated.
      if (line.empty() || is_mode_line(line)) continue;
      if (contains(line, "\r")) throw refuse("it ends its lines with a lone CR");
      const size_t name_size = line.rfind(':') + 1;
      if (name_size > 1) block = parse_block(line.substr(name_size));
      if (!block) throw refuse(fmt::format("line {} is no block", number));
      if (line.substr(0, name_size) != file) start_file(line.substr(0, name_size));
    }
    if (block->ran) lines.add(block->lines);
  }
  start_file("");
}

GoProfile parse_go_profile(std::string_view text, std::string_view label) {
  GoProfile profile;
  read_go_profile(text, label, [&](std::string_view file, const LineSet& lines) {
    profile[std::string(file)].add(lines);
  });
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
  const std::string text = plain_text(go_mod);
  for (std::string_view line : split_lines(text)) {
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
