#include "lib/runners/javascript/plugin_evidence.h"

#include <set>
#include <utility>
#include <vector>

namespace testsift {
namespace {

using PathKey = EvidenceLog::PathKey;

std::vector<bool> find_build_products(const Checkout& checkout, const EvidenceLog& log) {
  std::vector<bool> is_product(log.paths().size());
  for (PathKey path = 0; path < log.paths().size(); ++path) {
    const fs::path file = log.paths()[path];
    const std::string inside = file.lexically_relative(checkout.root);
    std::error_code gone;
    is_product[path] = !checkout.has(inside) && fs::is_regular_file(file, gone);
  }
  return is_product;
}

}  // namespace

void complete_plugin_evidence(const Checkout& checkout, EvidenceLog& log) {
  const std::vector<bool> is_product = find_build_products(checkout, log);
  std::vector<bool> is_module(log.paths().size());
  std::vector<bool> was_seen(log.tests().size());
  std::set<std::pair<PathKey, Touch>> outside;
  log.for_each([&](const EvidenceLog::Entry& entry) {
    if (entry.test == EvidenceLog::outside_tests) {
      outside.emplace(entry.path, entry.touch);
      return;
    }
    was_seen[entry.test] = true;
    if (entry.touch != Touch::loaded) return;
    is_module[entry.path] = true;
    if (is_product[entry.path]) log.results[entry.test].unmeasured_children = true;
  });

  for (auto& [test, result] : log.results) {
    if (!was_seen[test]) result.unmeasured_children = true;
    for (const auto& [path, touch] : outside) {
      if (touch == Touch::loaded && is_module[path]) continue;
      log.add(test, path, touch == Touch::listed ? touch : Touch::opened);
    }
  }
}

}  // namespace testsift
