// What is sent to the advisers, and what is believed of their answers. Each can only move a signal
// of tests that are selected already. They return whether they were asked, and throw Failure.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/rank/candidates.h"
#include "lib/rank/diff.h"
#include "lib/rank/protocol.h"
#include "lib/rank/shelf.h"

namespace testsift::rank {

// The branch's own edits to source files. Any other changed file may be a stray `.env`.
std::string describe_change(std::span<const FileDiff> diff);

bool ask_embeddings(Candidates& candidates, const std::string& change, const Endpoint& endpoint,
                    const Shelf& shelf);

// Only about the middle band: the first few tests run early whatever it says, and the tail is long.
bool ask_language_model(Candidates& candidates, const std::string& change,
                        const Endpoint& endpoint);

// Those of `ids` that the reply names, each in full.
std::vector<std::string_view> ids_named_in(std::string_view reply,
                                           std::span<const std::string_view> ids);

}  // namespace testsift::rank
