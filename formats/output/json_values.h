// Pieces that the JSON of `select` and of `explain` share.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "lib/select/verdict.h"

namespace testsift {

using OrderedJson = nlohmann::ordered_json;

OrderedJson json_of(const Reason& reason);
OrderedJson json_of(const ChangeVerdict& change);

// The fields after a "schema", as text that ends in a newline.
std::string json_document(const OrderedJson& fields);

}  // namespace testsift
