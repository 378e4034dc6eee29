#include "cmd/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "lib/base/failure.h"
#include "lib/base/files.h"
#include "lib/base/log_text.h"

namespace testsift {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view erase_line = "\r\x1b[K";
constexpr size_t bar_width = 24;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_terminal(int stream) {
  return isatty(stream) != 0 && variable("TERM") != "dumb" && variable("NO_COLOR").empty();
}

}  // namespace

void print_result(std::string_view text) {
  if (write_all(STDOUT_FILENO, text)) return;
  throw Failure(fmt::format("cannot write the result: {}", std::strerror(errno)),
                "check where the output goes, and its free space");
}

void print_note(std::span<const std::string> lines) {
  std::string text = "testsift: ";
  for (const std::string& line : lines) text += inert_line(line) + '\n';
  write_all(STDERR_FILENO, text);
}

void print_note(const std::string& line) {
  print_note({&line, 1});
}

bool wants_colour() {
  return is_terminal(STDOUT_FILENO);
}

ProgressBar::ProgressBar() : next_draw_(std::chrono::steady_clock::now() + 200ms) {
  if (is_terminal(STDERR_FILENO)) listener_ = std::bind_front(&ProgressBar::draw, this);
}

ProgressBar::~ProgressBar() {
  if (is_drawn_) write_all(STDERR_FILENO, erase_line);
}

void ProgressBar::draw(std::string_view stage, double fraction) {
  const std::scoped_lock guard(lock_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;
  is_drawn_ = true;
  fraction = std::min(fraction, 1.0);
  write_all(STDERR_FILENO, fmt::format("{}[{:<{}}] {:3.0f}% {:.45}", erase_line,
                                       std::string(static_cast<size_t>(fraction * bar_width), '#'),
                                       bar_width, fraction * 100, inert_line(stage)));
}

}  // namespace testsift
