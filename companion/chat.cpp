#include "companion/chat.h"

#include "companion/client.h"

namespace testsift::rank {

std::string complete_chat(const ChatRequest& request) {
  using nlohmann::json;
  constexpr int longest_reply_in_tokens = 256;
  const json message = {{"role", "user"}, {"content", request.prompt}};
  // Without a schema, a small model talks about the change and names no test.
  const json list = {{"type", "array"},
                     {"maxItems", request.most},
                     {"items", {{"type", "string"}, {"enum", request.choices}}}};
  const json schema = {{"type", "object"},
                       {"properties", {{"tests", list}}},
                       {"required", json::array({"tests"})},
                       {"additionalProperties", false}};
  const json format = {{"type", "json_schema"},
                       {"json_schema", {{"name", "tests"}, {"strict", true}, {"schema", schema}}}};
  const json body = {{"response_format", format},
                     {"messages", json::array({message})},
                     {"temperature", 0},
                     {"max_tokens", longest_reply_in_tokens}};
  return Client(request.endpoint).post("/chat/completions", body, [](const json& reply) {
    return reply.at("choices").at(0).at("message").at("content").get<std::string>();
  });
}

}  // namespace testsift::rank
