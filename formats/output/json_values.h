// Pieces that the JSON of `select` and of `explain` share.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "lib/select/verdict.h"

namespace testsift {

using OrderedJson = nlohmann::ordered_json;

OrderedJson array_of(const auto& items, const auto& convert) {
  OrderedJson array = OrderedJson::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

template <typename T>
OrderedJson or_null(const std::optional<T>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson json_of(const Reason& reason);
OrderedJson json_of(const ChangeVerdict& change);

// The fields after a "schema", as text that ends in a newline.
std::string json_document(const OrderedJson& fields);

}  // namespace testsift
