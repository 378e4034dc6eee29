// The table of `select --format`. A new one is a module in this folder and a row in writer.cpp,
// or, for a test runner, its row in lib/runners.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/runners/runner.h"
#include "lib/select/verdict.h"

namespace testsift {

struct WriteOptions {
  std::string folder;  // The current one, from the repository's root.
  bool colour = false;
};

struct Written {
  std::string text;
  std::string note;                // For stderr.
  std::optional<Reason> widening;  // The format cannot say this selection, so everything must run.
};

struct Writer {
  std::string_view name;
  bool needs_routes = false;
  bool explains_itself = false;  // So that stderr need not.
  std::function<Written(const Verdict&, const WriteOptions&)> write;
};

const std::vector<Writer>& all_writers();

// Throws Failure.
const Writer& find_writer(std::string_view name);

Written write_plain(const Verdict& verdict, const WriteOptions& options);
Written write_human(const Verdict& verdict, const WriteOptions& options);
Written write_markdown(const Verdict& verdict, const WriteOptions& options);
Written write_json(const Verdict& verdict, const WriteOptions& options);
Written write_arguments(const Runner& runner, const Verdict& verdict, const WriteOptions& options);

}  // namespace testsift
