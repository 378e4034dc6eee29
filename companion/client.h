// JSON over HTTP to one OpenAI-compatible server, on libcurl.
#pragma once

#include <curl/curl.h>

#include <chrono>
#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "lib/rank/protocol.h"

namespace testsift::rank {

// Its errors quote neither the URL nor a reply, since either may hold the key. It follows no
// redirect, and gives a key to another machine over HTTPS only.
class Client {
 public:
  explicit Client(const Endpoint& endpoint);

  // Adds the model to `body`, and returns what `read` makes of the reply.
  auto post(const std::string& route, nlohmann::json body, const auto& read) {
    const std::string reply = exchange(route, std::move(body));
    try {
      return read(nlohmann::json::parse(reply));
    } catch (const nlohmann::json::exception&) {
      throw std::runtime_error("the server's reply is not what the API describes");
    }
  }

 private:
  std::string exchange(const std::string& route, nlohmann::json body);
  [[nodiscard]] std::string part_of_url(CURLUPart part) const;

  std::string model_;
  std::string base_path_;
  std::chrono::steady_clock::time_point deadline_;
  std::unique_ptr<CURLU, void (*)(CURLU*)> url_;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_;
  std::unique_ptr<CURL, void (*)(CURL*)> curl_;
};

}  // namespace testsift::rank
