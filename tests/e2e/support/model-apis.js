// The four model APIs, as far as an agent needs them to finish a turn.
//
// For each: `matches(path)`; `results(body)`, the tool results in a request as [call id, text] pairs; and
// `reply(body, move, path)`, which gives {events} to stream or {json}. A move is {text} or {call: {id, name, input}}.

/** All the text inside a string or a structure of content blocks. */
function textOf(content) {
  if (typeof content === "string") return content;
  if (content === null || typeof content !== "object") return "";
  return Object.entries(content)
    .filter(([key]) => key !== "type")
    .map(([, value]) => textOf(value))
    .filter(Boolean)
    .join("\n");
}

let replies = 0;
const freshId = (prefix) => `${prefix}_${++replies}`;

const anthropicMessages = {
  matches: (path) => path.endsWith("/v1/messages"),
  results: (body) =>
    body.messages
      .flatMap((message) => message.content)
      .filter((block) => block.type === "tool_result")
      .map((block) => [block.tool_use_id, textOf(block.content)]),
  reply(body, { text, call }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: freshId("msg"), type: "message", role: "assistant", model: body.model, usage };
    const stop = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
    const block = call ? { type: "tool_use", ...call } : { type: "text", text };
    if (!body.stream) return { json: { ...message, ...stop, content: [block] } };
    const delta = call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text };
    return {
      events: [
        { type: "message_start", message: { ...message, content: [], stop_reason: null } },
        {
          type: "content_block_start",
          index: 0,
          content_block: { ...block, ...(call ? { input: {} } : { text: "" }) },
        },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: stop, usage },
        { type: "message_stop" },
      ],
    };
  },
};

function responsesItem({ text, call }) {
  if (!call)
    return { type: "message", id: freshId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
  const { id, name, namespace, input } = call;
  if (typeof input === "string") return { type: "custom_tool_call", id: freshId("ctc"), call_id: id, name, input };
  return { type: "function_call", id: freshId("fc"), call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

const openAiResponses = {
  matches: (path) => path.endsWith("/responses"),
  results: (body) =>
    body.input.filter((item) => item.type?.endsWith("_output")).map((item) => [item.call_id, textOf(item.output)]),
  reply(_body, move) {
    const id = freshId("resp");
    const item = responsesItem(move);
    const streamedText = [
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      { type: "response.output_text.delta", output_index: 0, content_index: 0, item_id: item.id, delta: move.text },
    ];
    return {
      events: [
        { type: "response.created", response: { id } },
        ...(move.call ? [] : streamedText),
        { type: "response.output_item.done", output_index: 0, item },
        { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
      ],
    };
  },
};

const openAiChat = {
  matches: (path) => path.endsWith("/chat/completions"),
  results: (body) =>
    body.messages.filter(({ role }) => role === "tool").map((result) => [result.tool_call_id, textOf(result.content)]),
  reply(body, { text, call }) {
    const head = { id: freshId("chat"), created: 0, model: body.model };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const finish_reason = call ? "tool_calls" : "stop";
    const invocation = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const message = call
      ? { role: "assistant", tool_calls: [{ index: 0, id: call.id, type: "function", function: invocation }] }
      : { role: "assistant", content: text };
    if (!body.stream) {
      return { json: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage } };
    }
    const chunk = (choice) => ({ ...head, object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] });
    return { events: [chunk({ delta: message }), { ...chunk({ delta: {}, finish_reason }), usage }, "[DONE]"] };
  },
};

const generateContent = {
  matches: (path) => /:(streamG|g)enerateContent$/.test(path),
  results: (body) =>
    body.contents
      .flatMap((content) => content.parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse }) => [functionResponse.id, textOf(functionResponse.response)]),
  reply(_body, { text, call }, path) {
    const part = call ? { functionCall: { id: call.id, name: call.name, args: call.input } } : { text };
    const response = {
      candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return path.endsWith(":streamGenerateContent") ? { events: [response] } : { json: response };
  },
};

export const modelApis = [anthropicMessages, openAiResponses, openAiChat, generateContent];
