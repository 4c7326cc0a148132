#include "signing/signing_call.h"

#include "base/json.h"

namespace banyan {

std::string signing_line(const SigningCall& call) {
  json::object line{{"action", call.action},
                    {"ssh", call.ssh},
                    {"directory", call.directory},
                    {"payload", call.payload},
                    {"signature", call.signature},
                    {"principal", call.principal},
                    {"time", call.time}};
  if (call.allowed_signers) line["allowed_signers"] = *call.allowed_signers;
  return json::serialize(line) + '\n';
}

std::string signing_line(const SigningAnswer& answer) {
  const ProcessResult& result = answer.result;
  return json::serialize(json::object{
             {"status", result.status}, {"out", result.out}, {"err", result.err}, {"refusal", answer.refusal}}) +
         '\n';
}

SigningCall parse_signing_call(std::string_view line) {
  const json::value sent = parse_json(line);
  SigningCall call{string_at(sent, "action"),  bool_at(sent, "ssh"),         string_at(sent, "directory"),
                   string_at(sent, "payload"), string_at(sent, "signature"), string_at(sent, "principal"),
                   string_at(sent, "time")};
  if (member(sent, "allowed_signers").is_string()) call.allowed_signers = string_at(sent, "allowed_signers");
  return call;
}

SigningAnswer parse_signing_answer(std::string_view line) {
  const json::value sent = parse_json(line);
  return {ProcessResult{static_cast<int>(integer_at(sent, "status")), string_at(sent, "out"), string_at(sent, "err")},
          string_at(sent, "refusal")};
}

}  // namespace banyan
