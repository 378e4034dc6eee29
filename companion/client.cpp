#include "companion/client.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "lib/base/lists.h"

namespace testsift::rank {
namespace {

constexpr size_t largest_reply = size_t{16} << 20;

bool is_loopback(const std::string& host) {
  in_addr address{};
  return is_one_of(host, {"localhost", "[::1]"}) ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

// Taking less than is offered makes libcurl give up.
size_t take_bytes(char* bytes, size_t, size_t count, void* target) {
  auto& reply = *static_cast<std::string*>(target);
  if (reply.size() + count > largest_reply) return 0;
  reply.append(bytes, count);
  return count;
}

void require(bool is_met, const char* complaint) {
  if (!is_met) throw std::runtime_error(complaint);
}

}  // namespace

Client::Client(const Endpoint& endpoint)
    : model_(endpoint.model),
      deadline_(std::chrono::steady_clock::now() +
                std::chrono::milliseconds(endpoint.milliseconds)),
      url_(curl_url(), curl_url_cleanup),
      headers_(curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all),
      curl_(curl_easy_init(), curl_easy_cleanup) {
  require(url_ && headers_ && curl_, "libcurl cannot start");
  require(endpoint.milliseconds > 0, "TESTSIFT_ADVISER_TIMEOUT is not a number of seconds above 0");
  require(curl_url_set(url_.get(), CURLUPART_URL, endpoint.url.c_str(), 0) == CURLUE_OK &&
              is_one_of(part_of_url(CURLUPART_SCHEME), {"http", "https"}),
          "its URL is not of the form https://host/v1");
  base_path_ = part_of_url(CURLUPART_PATH);
  if (base_path_.ends_with('/')) base_path_.pop_back();

  const bool is_local = is_loopback(part_of_url(CURLUPART_HOST));
  if (!endpoint.key.empty()) {
    require(is_local || part_of_url(CURLUPART_SCHEME) == "https",
            "its key would travel unencrypted; use an https URL");
    require(std::ranges::all_of(endpoint.key, [](char byte) { return byte > ' ' && byte <= '~'; }),
            "its key holds a blank, a line break or a character that is not ASCII");
    curl_slist_append(headers_.get(), ("Authorization: Bearer " + endpoint.key).c_str());
  }
  // A proxy would carry off what was meant for this machine.
  if (is_local) curl_easy_setopt(curl_.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl_.get(), CURLOPT_CURLU, url_.get());
  curl_easy_setopt(curl_.get(), CURLOPT_HTTPHEADER, headers_.get());
  curl_easy_setopt(curl_.get(), CURLOPT_USERAGENT, "testsift");
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEFUNCTION, take_bytes);
}

std::string Client::part_of_url(CURLUPart part) const {
  char* text = nullptr;
  curl_url_get(url_.get(), part, &text, 0);
  const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
  return text != nullptr ? text : "";
}

std::string Client::exchange(const std::string& route, nlohmann::json body) {
  if (!model_.empty()) body["model"] = model_;
  const std::string text = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const long left = (deadline_ - std::chrono::steady_clock::now()) / std::chrono::milliseconds(1);
  std::string reply;
  curl_url_set(url_.get(), CURLUPART_PATH, (base_path_ + route).c_str(), 0);
  curl_easy_setopt(curl_.get(), CURLOPT_POSTFIELDS, text.c_str());
  curl_easy_setopt(curl_.get(), CURLOPT_TIMEOUT_MS, std::max(left, 1L));
  curl_easy_setopt(curl_.get(), CURLOPT_WRITEDATA, &reply);
  const CURLcode code = curl_easy_perform(curl_.get());
  require(code != CURLE_OPERATION_TIMEDOUT, "it timed out; raise TESTSIFT_ADVISER_TIMEOUT");
  require(code != CURLE_WRITE_ERROR, "the server's reply is over 16 MB");
  require(code == CURLE_OK, curl_easy_strerror(code));

  long status = 0;
  curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status == 200) return reply;
  throw std::runtime_error(fmt::format(
      "the server answered with HTTP status {}; check the URL, the model and the key", status));
}

}  // namespace testsift::rank
